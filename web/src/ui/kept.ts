import { useState } from 'react';

export interface Kept<Item> {
  /** The items, and in their old places those that left while they were kept. */
  rows: Item[];
  keep(item: Item, isKept: boolean): void;
}

/** Lets a row of a live list outlast its item, for as long as someone is typing in it. */
export function useKept<Item extends { id: number }>(items: Item[]): Kept<Item> {
  const [kept, setKept] = useState<{ item: Item; place: number }[]>([]);
  const rows = [...items];
  for (const { item, place } of kept) if (!rows.some(({ id }) => id === item.id)) rows.splice(place, 0, item);
  return {
    rows,
    keep: (item, isKept) =>
      setKept((all) => {
        const others = all.filter((other) => other.item.id !== item.id);
        return isKept ? [...others, { item, place: rows.indexOf(item) }] : others;
      }),
  };
}
