/** The words of a field in which commas or spaces part them. */
export function wordsOf(text = ''): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

export function numberOrNull(text?: string): number | null {
  return text ? Number(text) : null;
}
