import type { Tree } from './forest.js';
import { frameAt, type Frame, type Placement, type Size } from './frame.js';
import { clearance, moveOutline, overlay, type Outline } from './outline.js';
import { LEVEL_GAP } from './spacing.js';

export type Direction = 'right' | 'left' | 'down';

/** A tree whose block starts `offset` across from its first sibling. */
interface Branch {
  tree: Tree;
  offset: number;
  children: Stack;
}

/** Siblings side by side. `breadth` spans their own blocks, not their descendants. */
interface Stack {
  branches: Branch[];
  breadth: number;
}

interface OutlinedStack {
  stack: Stack;
  leading: Outline;
  trailing: Outline;
}

/** Grows a tidy tree out of one side of `parent`, with every parent centred on its children. */
export function growBranches(parent: Frame, children: readonly Tree[], direction: Direction): Placement[] {
  const placements: Placement[] = [];

  function place(stack: Stack, beside: Frame): void {
    const start = centringOffset(stack, breadthOf(beside, direction));
    for (const branch of stack.branches) {
      const frame = frameBeside(beside, branch.tree, start + branch.offset, direction);
      placements.push([branch.tree.id, frame]);
      place(branch.children, frame);
    }
  }

  place(stackSiblings(children, direction).stack, parent);
  return placements;
}

/** Packs each sibling as close to those before it as their outlines allow. */
function stackSiblings(siblings: readonly Tree[], direction: Direction): OutlinedStack {
  const stack: Stack = { branches: [], breadth: 0 };
  let leading: Outline = [];
  let trailing: Outline = [];

  for (const tree of siblings) {
    const children = stackSiblings(tree.children, direction);
    const breadth = breadthOf(tree, direction);
    // A block also claims the gap before it, which keeps other branches off the links that run there.
    const end = LEVEL_GAP + lengthOf(tree, direction);
    const childrenStart = centringOffset(children.stack, breadth);

    const ownLeading = overlay([{ end, edge: 0 }], moveOutline(children.leading, end, childrenStart));
    const offset = stack.branches.length === 0 ? 0 : clearance(trailing, ownLeading);
    const ownTrailing = overlay(
      [{ end, edge: offset + breadth }],
      moveOutline(children.trailing, end, offset + childrenStart),
    );

    leading = overlay(leading, offset === 0 ? ownLeading : moveOutline(ownLeading, 0, offset));
    trailing = overlay(ownTrailing, trailing);
    stack.branches.push({ tree, offset, children: children.stack });
    stack.breadth = offset + breadth;
  }
  return { stack, leading, trailing };
}

function centringOffset(children: Stack, parentBreadth: number): number {
  return Math.floor((parentBreadth - children.breadth) / 2);
}

function frameBeside(parent: Frame, size: Size, across: number, direction: Direction): Frame {
  switch (direction) {
    case 'right':
      return frameAt(parent.x + parent.width + LEVEL_GAP, parent.y + across, size);
    case 'left':
      return frameAt(parent.x - LEVEL_GAP - size.width, parent.y + across, size);
    case 'down':
      return frameAt(parent.x + across, parent.y + parent.height + LEVEL_GAP, size);
  }
}

function lengthOf(size: Size, direction: Direction): number {
  return direction === 'down' ? size.height : size.width;
}

function breadthOf(size: Size, direction: Direction): number {
  return direction === 'down' ? size.width : size.height;
}
