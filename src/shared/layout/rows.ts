import type { Frame, Point } from './frame.js';
import { TREE_GAP } from './spacing.js';

/** Up to this many trees read best as a plain list. */
const LONGEST_LIST = 16;

/** Row widths go up in steps of this ratio, so that most edits leave every tree in its row. */
const ROW_WIDTH_STEP = 1.5;

/**
 * Finds a place for each tree's root, given the tree's bounds with its root at the origin. A few trees go one under
 * another; many fill a roughly square page, row by row. The first root stays at the origin, and the roots of a row
 * share their top edge, so sorting by y and then x recovers the order.
 */
export function packInRows(trees: readonly Frame[]): Point[] {
  const isList = trees.length <= LONGEST_LIST;
  const rows = isList ? trees.map((tree) => [tree]) : breakIntoRows(trees);
  const first = trees[0];
  if (!first) return [];

  const roots: Point[] = [];
  let top: number | undefined;
  for (const row of rows) {
    const y = top === undefined ? 0 : top - row.reduce((highest, tree) => Math.min(highest, tree.y), 0);
    let left = first.x;
    for (const tree of row) {
      roots.push({ x: isList ? 0 : left - tree.x, y });
      left += tree.width + TREE_GAP;
    }
    top = y + row.reduce((lowest, tree) => Math.max(lowest, tree.y + tree.height), 0) + TREE_GAP;
  }
  return roots;
}

function breakIntoRows(trees: readonly Frame[]): Frame[][] {
  const rowWidth = squarePageWidth(trees);
  const rows: Frame[][] = [];
  let filled = Infinity;
  for (const tree of trees) {
    if (filled + tree.width > rowWidth) {
      rows.push([]);
      filled = 0;
    }
    rows.at(-1)!.push(tree);
    filled += tree.width + TREE_GAP;
  }
  return rows;
}

function squarePageWidth(trees: readonly Frame[]): number {
  const area = trees.reduce((sum, tree) => sum + (tree.width + TREE_GAP) * (tree.height + TREE_GAP), 0);
  return ROW_WIDTH_STEP ** Math.ceil(Math.log(Math.sqrt(area)) / Math.log(ROW_WIDTH_STEP));
}
