/** Only a picture held in the notes is shown: loading one from another host would tell that host who is reading. */
export const EMBEDDED_PICTURE = /data:image\/(?:png|jpeg|gif|webp);base64,[\w+/=]+/;

/** Assistants read the notes too, so the picture is kept small. */
const LONGEST_SIDE = 320;
const QUALITY = 0.7;

/** Asks for an image file. Nothing follows if the person cancels. */
export function chooseImage(onChosen: (file: File) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: 'image/*' });
  input.addEventListener('change', () => input.files?.[0] && onChosen(input.files[0]));
  input.click();
}

export async function thumbnailOf(file: File): Promise<string> {
  const image = await createImageBitmap(file).catch(() => {
    throw new Error(`“${file.name}” could not be read as a picture. Choose a PNG, JPEG, GIF or WebP file.`);
  });
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const [width, height] = [Math.ceil(image.width * scale), Math.ceil(image.height * scale)];
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d')!.drawImage(image, 0, 0, width, height);
  // Safari cannot write WebP, and answers with a much larger PNG.
  const webp = canvas.toDataURL('image/webp', QUALITY);
  return webp.startsWith('data:image/webp') ? webp : canvas.toDataURL('image/jpeg', QUALITY);
}
