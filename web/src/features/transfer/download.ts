import type { ExportPageFragment } from './export.generated';

type PageAt = (cursor: string | null) => Promise<{ page: ExportPageFragment }>;

/** Saves an export as its one file, or with `zipName` as an archive of them all. */
export async function download(pageAt: PageAt, zipName?: string): Promise<void> {
  const files = await gather(pageAt);
  const [first] = files.values();
  if (!first) throw new Error('There is nothing to export yet.');
  save(zipName ? await zipped(files, zipName) : first);
}

async function gather(pageAt: PageAt): Promise<Map<string, File>> {
  const files = new Map<string, File>();
  let cursor: string | null = null;
  do {
    const { page }: Awaited<ReturnType<PageAt>> = await pageAt(cursor);
    for (const { path, mediaType, encoding, content } of page.files) {
      const part = encoding === 'base64' ? Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0)) : content;
      files.set(path, new File([files.get(path) ?? '', part], path, { type: mediaType }));
    }
    cursor = page.cursor;
  } while (cursor);
  return files;
}

async function zipped(files: Map<string, File>, name: string): Promise<File> {
  const { zipSync } = await import('fflate');
  const entries: Record<string, Uint8Array> = {};
  for (const [path, file] of files) entries[path] = new Uint8Array(await file.arrayBuffer());
  return new File([zipSync(entries) as BlobPart], name, { type: 'application/zip' });
}

function save(file: File): void {
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
