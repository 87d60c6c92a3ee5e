import { arrangeForest } from './arrange.js';
import { growBranches, type Direction } from './branches.js';
import { findRoom } from './find-room.js';
import { buildForest, type LayoutNode, type Tree } from './forest.js';
import { boundsOf, centreOf, shift, type Frame, type Placement, type Point } from './frame.js';
import { Occupancy } from './occupancy.js';
import type { MapShape } from './shape.js';
import { TREE_GAP } from './spacing.js';

/**
 * Returns frames for the `fresh` nodes alone, on a map that does not arrange itself. They overlap neither each other nor
 * anything in `placed`. New branches go near their parent, and new trees after everything else.
 */
export function placeAmong(
  placed: ReadonlyMap<string, Frame>,
  fresh: readonly LayoutNode[],
  shape: MapShape,
): Map<string, Frame> {
  const newTrees: Tree[] = [];
  const newBranches = new Map<string, Tree[]>();
  for (const tree of buildForest(fresh)) {
    if (tree.parentId === null || !placed.has(tree.parentId)) newTrees.push(tree);
    else if (newBranches.has(tree.parentId)) newBranches.get(tree.parentId)!.push(tree);
    else newBranches.set(tree.parentId, [tree]);
  }

  const branches = placeBranches(newBranches, placed, shape);
  const trees = placeTrees(newTrees, [...placed, ...branches], shape);
  return new Map([...branches, ...trees]);
}

/** A parent's new children move as one piece, which keeps them together and in order. */
function placeBranches(
  childrenByParent: ReadonlyMap<string, Tree[]>,
  placed: ReadonlyMap<string, Frame>,
  shape: MapShape,
): Placement[] {
  if (childrenByParent.size === 0) return [];
  const middle = centreOf(boundsOf(placed));
  const occupancy = new Occupancy();
  occupancy.add(placed);

  return [...childrenByParent].flatMap(([parentId, children]) => {
    const parent = placed.get(parentId)!;
    const direction = outwardDirection(parent, middle, shape);
    const readsUpward = shape === 'radial' && direction === 'left';
    const grown = growBranches(parent, readsUpward ? reverseSiblings(children) : children, direction);

    const wanted = boundsOf(grown);
    const room = findRoom(wanted, direction, occupancy);
    const placements = shift(grown, { x: room.x - wanted.x, y: room.y - wanted.y });
    occupancy.add(placements);
    return placements;
  });
}

function placeTrees(roots: readonly Tree[], existing: readonly Placement[], shape: MapShape): Placement[] {
  const arranged = arrangeForest(roots, shape);
  if (arranged.length === 0 || existing.length === 0) return arranged;

  const map = boundsOf(existing);
  const own = boundsOf(arranged);
  const corner =
    shape === 'down' ? { x: map.x + map.width + TREE_GAP, y: map.y } : { x: map.x, y: map.y + map.height + TREE_GAP };
  return shift(arranged, { x: corner.x - own.x, y: corner.y - own.y });
}

function outwardDirection(parent: Frame, mapMiddle: Point, shape: MapShape): Direction {
  if (shape === 'right' || shape === 'down') return shape;
  return centreOf(parent).x < mapMiddle.x ? 'left' : 'right';
}

function reverseSiblings(trees: readonly Tree[]): Tree[] {
  return trees.toReversed().map((tree) => ({ ...tree, children: reverseSiblings(tree.children) }));
}
