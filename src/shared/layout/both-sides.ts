import { growBranches } from './branches.js';
import type { Tree } from './forest.js';
import type { Frame, Placement } from './frame.js';
import { BLOCK_GAP } from './spacing.js';

/** The first children go right and the rest left, split where the two sides come out most nearly as tall. */
export function growBothSides(root: Frame, children: readonly Tree[]): Placement[] {
  const split = balancedSplit(children.map(roughHeight));
  return [
    ...growBranches(root, children.slice(0, split), 'right'),
    ...growBranches(root, children.slice(split), 'left'),
  ];
}

function roughHeight(tree: Tree): number {
  const childrenHeight = tree.children.reduce((sum, child) => sum + roughHeight(child), 0);
  return Math.max(tree.height + BLOCK_GAP, childrenHeight);
}

/** Each goes to the side that its middle falls on. */
function balancedSplit(heights: readonly number[]): number {
  const half = heights.reduce((sum, height) => sum + height, 0) / 2;
  let filled = 0;
  for (const [index, height] of heights.entries()) {
    if (filled + height / 2 > half) return index;
    filled += height;
  }
  return heights.length;
}
