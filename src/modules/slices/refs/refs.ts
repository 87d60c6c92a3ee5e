const KEY = '[a-z][a-z0-9]{1,5}';
const REF = new RegExp(`^(${KEY})-(\\d+)$`, 'i');

export const CARD_KEY_PATTERN = new RegExp(`^${KEY}$`, 'i');

/** How a caller names a card: by the id that counts across the server, or by the ref that counts in one workspace. */
export type SliceName = { id: number } | { key: string; number: number };

export function parseSliceName(name: string): SliceName | undefined {
  if (/^\d+$/.test(name)) return { id: Number(name) };
  const [, key, number] = REF.exec(name) ?? [];
  return key ? { key: key.toUpperCase(), number: Number(number) } : undefined;
}

export function isRef(name: string): boolean {
  return REF.test(name);
}

/** The key that a workspace starts with: a short first word whole (ACME), else the first three characters (DEF). */
export function firstCardKey(slug: string): string {
  const words = slug.toUpperCase().replace(/^[^A-Z]+/, '');
  const key = /^\w{2,4}\b/.exec(words)?.[0] ?? words.replaceAll('-', '').slice(0, 3);
  return CARD_KEY_PATTERN.test(key) ? key : 'CARD';
}
