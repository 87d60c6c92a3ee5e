import { centreOf, type Frame, type Point } from './frame.js';
import type { MapShape } from './shape.js';
import { FULL_TURN } from './wedges.js';

type Comparison = (a: Frame, b: Frame) => number;

const topToBottom: Comparison = (a, b) => a.y - b.y;
const leftToRight: Comparison = (a, b) => a.x - b.x;

/**
 * Returns siblings sorted as a person reads them where they sit; ties keep their order. This inverts `arrange`.
 *
 * `root` is the top-level block above them, which a radial map turns around; it may be `parent` itself. Both are null
 * for top-level blocks, which read in rows, or in columns on a map that grows down.
 */
export function readingOrder<T extends Frame>(
  siblings: readonly T[],
  parent: Frame | null,
  shape: MapShape,
  root: Frame | null,
): T[] {
  return siblings.toSorted(parent ? childOrder(parent, shape, root ?? parent) : topLevelOrder(shape));
}

function topLevelOrder(shape: MapShape): Comparison {
  return shape === 'down' ? inTurn(leftToRight, topToBottom) : inTurn(topToBottom, leftToRight);
}

function childOrder(parent: Frame, shape: MapShape, root: Frame): Comparison {
  switch (shape) {
    case 'right':
      return topToBottom;
    case 'down':
      return leftToRight;
    case 'both-sides':
      return inTurn(rightSideFirst(centreOf(parent)), topToBottom);
    case 'radial':
      return clockwise(centreOf(parent), centreOf(root));
  }
}

function rightSideFirst(parent: Point): Comparison {
  return ascending((frame) => (centreOf(frame).x < parent.x ? 1 : 0));
}

/** The root's children start at twelve o'clock. Others start opposite their parent, so no fan is read from its middle. */
function clockwise(parent: Point, hub: Point): Comparison {
  const parentIsRoot = parent.x === hub.x && parent.y === hub.y;
  const start = parentIsRoot ? 0 : bearing(parent, hub);
  return ascending((frame) => (bearing(hub, centreOf(frame)) - start + FULL_TURN) % FULL_TURN);
}

function bearing(from: Point, to: Point): number {
  return Math.atan2(to.x - from.x, from.y - to.y);
}

function ascending(key: (frame: Frame) => number): Comparison {
  return (a, b) => key(a) - key(b);
}

function inTurn(first: Comparison, second: Comparison): Comparison {
  return (a, b) => first(a, b) || second(a, b);
}
