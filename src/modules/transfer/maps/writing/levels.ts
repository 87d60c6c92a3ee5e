import type { DocumentNode } from '../../../boards/index.js';

/** Returns the level of each node, from 0. A document lists them as an outline reads, so each parent comes first. */
export function levelsOf(nodes: readonly DocumentNode[]): number[] {
  const levels = new Map<string | undefined, number>();
  for (const { id, parent } of nodes) levels.set(id, (levels.get(parent) ?? -1) + 1);
  return [...levels.values()];
}
