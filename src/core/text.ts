const LIST = new Intl.ListFormat('en-GB');

/** Such as "a, b and c". */
export function listed(words: readonly string[]): string {
  return LIST.format(words);
}

/** The start of a text, never cut through a character. */
export function head(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

/** At most so long, with an ellipsis where it was cut. */
export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${head(text, most - 1)}…`;
}

/** An escape in a file can spell a NUL or half a character, and PostgreSQL stores neither. */
export function storable(text: string): string {
  return text.toWellFormed().replaceAll('\0', '\uFFFD');
}

/** The LIKE pattern that finds this very text anywhere. */
export function containing(text: string): string {
  return `%${text.replaceAll(/[\\%_]/g, '\\$&')}%`;
}
