import type { MapBlock } from '../boards/index.js';

/** Returns at most `limit` blocks, in the same order, giving up the deepest levels first. */
export function topmost(blocks: readonly MapBlock[], limit: number): MapBlock[] {
  const kept = new Set(blocks.toSorted((a, b) => a.level - b.level).slice(0, limit));
  return blocks.filter((block) => kept.has(block));
}
