import type { Frame } from '../../../shared/layout/index.js';
import { Hierarchy, type TreeMember } from './hierarchy.js';

export type BlockFrame = Frame & { id: string };

export interface BlockRank {
  id: string;
  rank: number;
}

export type TreeBlock = TreeMember & BlockRank & Frame;

/** A map's tree and geometry without its text, which is cheap enough to load whole for any question of structure. */
export type BlockTree = Hierarchy<TreeBlock>;

/** Returns the tree of the blocks, with siblings in the order of their ranks. */
export function toTree(blocks: readonly TreeBlock[]): BlockTree {
  return new Hierarchy(blocks.toSorted((a, b) => a.rank - b.rank || (a.id < b.id ? -1 : 1)));
}

/** Returns the blocks with the changes that name them. Of two changes to one field, the later holds. */
export function withChanges(
  blocks: readonly TreeBlock[],
  changes: readonly (Partial<TreeBlock> & { id: string })[],
): TreeBlock[] {
  const byId = new Map<string, Partial<TreeBlock>>();
  for (const change of changes) byId.set(change.id, { ...byId.get(change.id), ...change });
  return blocks.map((block) => (byId.has(block.id) ? { ...block, ...byId.get(block.id) } : block));
}

/** Gives each group's ranks out again in the group's order, so that siblings outside it keep their places. */
export function ranksInOrder(groups: readonly (readonly BlockRank[])[]): BlockRank[] {
  return groups.flatMap((group) => {
    const ranks = group.map(({ rank }) => rank).toSorted((a, b) => a - b);
    return group.flatMap(({ id, rank }, index) => (rank === ranks[index] ? [] : [{ id, rank: ranks[index]! }]));
  });
}

export function frameOf(id: string, { x, y, width, height }: Frame): BlockFrame {
  return { id, x, y, width, height };
}

export function isSameFrame(a: Frame, b: Frame): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}
