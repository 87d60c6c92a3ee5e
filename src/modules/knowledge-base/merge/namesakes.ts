import { groupBy } from '../../../core/index.js';

interface Named {
  name?: string;
  id?: string;
  value: unknown;
}

interface Keyed extends Named {
  key: string;
}

/**
 * Gives each item the key of the earlier one that it continues: by id for a section, and otherwise among its namesakes.
 * Any other is keyed by its name and its turn, so that what both sides added under one name meets.
 */
export function keysOf<Item extends Named>(items: readonly Item[], earlier: readonly Keyed[]): Map<Item, string> {
  const earlierByName = groupBy(earlier, (part) => part.name);
  const keysById = new Map(earlier.map(({ id, key }) => [id, key]));
  const keys = new Map<Item, string>();
  for (const [name, namesakes] of groupBy(items, (item) => item.name!)) {
    const before = earlierByName.get(name) ?? [];
    const known = namesakes[0]!.id
      ? new Map(namesakes.map((item) => [item, keysById.get(item.id)]))
      : pairUp(namesakes, before);
    let turn = before.length;
    for (const item of namesakes) keys.set(item, known.get(item) ?? (++turn === 1 ? name : `${name} (${turn})`));
  }
  return keys;
}

/** Those that are unchanged find themselves, and the rest pair off in order. */
function pairUp<Item extends Named>(items: Item[], earlier: Keyed[]): Map<Item, string | undefined> {
  const isPlain = earlier.length === 0 || (earlier.length === 1 && items.length === 1);
  if (isPlain) return new Map([[items[0]!, earlier[0]?.key]]);

  const text = ({ value }: Named): string => JSON.stringify(value);
  const keys = new Map<Item, string | undefined>();
  // Among equals, one that has kept its place has the first claim.
  items.forEach((item, index) => {
    const there = earlier[index];
    if (there && text(there) === text(item)) keys.set(item, there.key);
  });
  const unclaimed = (): Keyed[] => {
    const claimed = new Set(keys.values());
    return earlier.filter(({ key }) => !claimed.has(key));
  };
  const byText = groupBy(unclaimed(), text);
  for (const item of items) keys.set(item, keys.get(item) ?? byText.get(text(item))?.shift()?.key);
  const edited = unclaimed();
  for (const item of items) keys.set(item, keys.get(item) ?? edited.shift()?.key);
  return keys;
}
