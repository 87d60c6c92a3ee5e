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

const QUOTED_LENGTH = 80;

/** Quotes a caller's value in a message, without letting a huge one flood the reply. */
export function quote(value: unknown): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'a list' : 'an object';
  if (typeof value !== 'string') return String(value);
  return JSON.stringify(value.length > QUOTED_LENGTH ? `${value.slice(0, QUOTED_LENGTH)}…` : value);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en-US')} ${noun}${amount === 1 ? '' : 's'}`;
}
