/** As much text as is read and worked on at once, while others wait for the event loop or the embedded database. */
export const PORTION_BYTES = 128 * 1024;
/** For judging a document's size from the index, which has its length in words without stop words. */
export const BYTES_IN_A_WORD = 10;

/** Cuts items into portions, in order. An item that is larger than a portion is one by itself. */
export function inPortions<Item>(items: readonly Item[], bytesOf: (item: Item, index: number) => number): Item[][] {
  const portions: Item[][] = [];
  let total = Infinity;
  for (const [index, item] of items.entries()) {
    const bytes = bytesOf(item, index);
    if ((total += bytes) <= PORTION_BYTES) portions.at(-1)!.push(item);
    else {
      portions.push([item]);
      total = bytes;
    }
  }
  return portions;
}
