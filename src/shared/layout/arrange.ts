import { growBothSides } from './both-sides.js';
import { growBranches } from './branches.js';
import { buildForest, type LayoutNode, type Tree } from './forest.js';
import { boundsOf, frameAt, shift, transpose, type Frame, type Placement, type Point } from './frame.js';
import { growRings } from './radial.js';
import { packInRows } from './rows.js';
import type { MapShape } from './shape.js';

const GROW: Record<MapShape, (root: Frame, children: readonly Tree[]) => Placement[]> = {
  right: (root, children) => growBranches(root, children, 'right'),
  down: (root, children) => growBranches(root, children, 'down'),
  'both-sides': growBothSides,
  radial: growRings,
};

/**
 * Lays out a whole forest, with the first root's top-left corner at the origin. No two frames overlap, and siblings
 * and top-level blocks read in array order.
 */
export function arrange(nodes: readonly LayoutNode[], shape: MapShape): Map<string, Frame> {
  return new Map(arrangeForest(buildForest(nodes), shape));
}

export function arrangeForest(roots: readonly Tree[], shape: MapShape): Placement[] {
  const trees = roots.map((root) => arrangeTree(root, shape));
  const bounds = trees.map(boundsOf);
  const origins = shape === 'down' ? packInColumns(bounds) : packInRows(bounds);
  return trees.flatMap((tree, index) => shift(tree, origins[index]!));
}

function arrangeTree(root: Tree, shape: MapShape): Placement[] {
  const frame = frameAt(0, 0, root);
  return [[root.id, frame], ...GROW[shape](frame, root.children)];
}

function packInColumns(trees: readonly Frame[]): Point[] {
  return packInRows(trees.map(transpose)).map(({ x, y }) => ({ x: y, y: x }));
}
