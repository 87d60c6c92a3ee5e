/** The words of a field in which commas or spaces part them. */
export function wordsOf(text = ''): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

export function numberOrNull(text?: string): number | null {
  return text ? Number(text) : null;
}

/** An address that the server made, on the origin that this browser reaches it by. */
export function localPath(url: string): string {
  const { pathname, hash } = new URL(url);
  return pathname + hash;
}
