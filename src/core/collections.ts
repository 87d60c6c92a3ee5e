const NOTHING = {};

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}

export function inChunks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
}

/** The item of each key, or null, in the keys' order: what a batched loader returns. */
export function oneForEach<Item, Key>(
  keys: readonly Key[],
  items: Item[],
  keyOf: (item: Item) => Key,
): (Item | null)[] {
  const byKey = new Map(items.map((item) => [keyOf(item), item]));
  return keys.map((key) => byKey.get(key) ?? null);
}

/** The items of each key, in the keys' order. */
export function manyForEach<Item, Key>(keys: readonly Key[], items: Item[], keyOf: (item: Item) => Key): Item[][] {
  const groups = groupBy(items, keyOf);
  return keys.map((key) => groups.get(key) ?? []);
}

/** The fields that a caller sent: `undefined` is left out, `null` (clear it) is kept. */
export function given<T extends object>(fields: T): Partial<T> {
  // Most objects have no such field, and a copy is several times as quick as taking one apart.
  if (!Object.values(fields).includes(undefined)) return { ...fields };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<T>;
}

/**
 * `{ ...under, ...over }`, for code that runs for each of thousands of rows. On Node 20, an object that begins as a spread
 * and gains a property gets a hidden class of its own, which takes ten times as long and slows whatever reads it.
 */
export function overlaid<Under extends object, Over extends object>(under: Under, over: Over): Under & Over {
  return { ...NOTHING, ...under, ...over };
}

/** The given fields whose values differ from the current ones. */
export function changedFields<T extends object>(current: T, patch: Partial<T>): Partial<T> {
  const differs = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(current[name as keyof T]);
  return Object.fromEntries(Object.entries(given(patch)).filter(differs)) as Partial<T>;
}

export function isEmpty(fields: object): boolean {
  return Object.keys(fields).length === 0;
}

type WithoutNulls<T> = { [Key in keyof T]: null extends T[Key] ? NonNullable<T[Key]> | undefined : T[Key] };

/** Leaves out what has no value, for replies that are paid for by the token. */
export function withoutNulls<T extends object>(fields: T): WithoutNulls<T> {
  const entries = Object.entries(fields).filter(([, value]) => value !== null && value !== undefined);
  return Object.fromEntries(entries) as WithoutNulls<T>;
}

/** Remembers every answer, by the first argument. For keys that come from code, of which there are only so many. */
export function memoized<Key, Rest extends unknown[], Value>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const answers = new Map<Key, Value>();
  return (key, ...rest) => {
    if (!answers.has(key)) answers.set(key, compute(key, ...rest));
    return answers.get(key)!;
  };
}
