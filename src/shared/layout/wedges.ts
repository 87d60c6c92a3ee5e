import type { Tree } from './forest.js';
import type { Size } from './frame.js';
import { BLOCK_GAP, LEVEL_GAP } from './spacing.js';

export const FULL_TURN = 2 * Math.PI;

/**
 * This is short of a full turn, so that a branch's first and last child stay apart and its reading order has a clear
 * start.
 */
const WIDEST_FAN = 0.75 * FULL_TURN;
const REFINEMENTS = 8;

/** The slice of its ring that a block has to itself. Angles are radians, clockwise from twelve o'clock. */
export interface Wedge {
  tree: Tree;
  children: Wedge[];
  /** The middle of the slice, where the block sits. */
  angle: number;
  span: number;
  /** The span that the block and its descendants would like. */
  demand: number;
}

export interface Ring {
  wedges: Wedge[];
  /** The radius that the wedges were cut for. The blocks may turn out to need more. */
  radius: number;
}

/**
 * Shares the circle among the root's descendants, with a ring for each level. A wide block needs more of its ring at
 * the top than at the side, so angles and radii depend on each other; both converge in a few rounds.
 */
export function cutWedges(root: Size, children: readonly Tree[]): Ring[] {
  const rings: Ring[] = [];
  const branches = children.map((child) => addWedge(child, 0, rings));

  let outerRadius = 0;
  for (let round = 0; round < REFINEMENTS && rings.length > 0; round++) {
    spaceRings(rings, root, outerRadius);
    rings.toReversed().forEach(updateDemands);
    shareCircle(branches);
    outerRadius = ((outerRadius || rings.at(-1)!.radius) * totalDemand(branches)) / FULL_TURN;
  }
  return rings;
}

/** Returns how far a block and its margin reach from its centre, measured in the direction of `angle`. */
export function reachToward(angle: number, { width, height }: Size): number {
  return ((width + BLOCK_GAP) * Math.abs(Math.sin(angle)) + (height + BLOCK_GAP) * Math.abs(Math.cos(angle))) / 2;
}

function addWedge(tree: Tree, level: number, rings: Ring[]): Wedge {
  const ring = (rings[level] ??= { wedges: [], radius: 0 });
  const children = tree.children.map((child) => addWedge(child, level + 1, rings));
  const wedge = { tree, children, angle: FULL_TURN / 8, span: 0, demand: 0 };
  ring.wedges.push(wedge);
  return wedge;
}

/** Gives each ring an area in proportion to its blocks, so that the map is about as dense throughout. */
function spaceRings(rings: readonly Ring[], root: Size, outerRadius: number): void {
  const blocks = rings.reduce((sum, ring) => sum + ring.wedges.length, 0);
  let enclosed = 0;
  let innerEdge = Math.hypot(root.width, root.height) / 2;
  for (const ring of rings) {
    const reach = ring.wedges.reduce((most, { angle, tree }) => Math.max(most, reachToward(angle, tree)), 0);
    enclosed += ring.wedges.length;
    ring.radius = Math.max(innerEdge + LEVEL_GAP + reach, outerRadius * Math.sqrt(enclosed / blocks));
    innerEdge = ring.radius + reach;
  }
}

function updateDemands({ wedges, radius }: Ring): void {
  for (const wedge of wedges) {
    const halfBreadth = reachToward(wedge.angle + FULL_TURN / 4, wedge.tree);
    const distance = radius - reachToward(wedge.angle, wedge.tree);
    wedge.demand = Math.max(2 * Math.atan(halfBreadth / distance), totalDemand(wedge.children));
  }
}

/** Spare room goes evenly to the root's children, which then surround it however few they are. */
function shareCircle(branches: readonly Wedge[]): void {
  const spare = Math.max(0, FULL_TURN - totalDemand(branches));
  fanOut(branches, FULL_TURN / 2, FULL_TURN, spare / branches.length);
}

function fanOut(siblings: readonly Wedge[], middle: number, room: number, padding = 0): void {
  const demand = totalDemand(siblings) + padding * siblings.length;
  const fan = Math.min(demand, room);
  let start = middle - fan / 2;
  for (const wedge of siblings) {
    wedge.span = (fan * (wedge.demand + padding)) / demand;
    wedge.angle = start + wedge.span / 2;
    start += wedge.span;
    fanOut(wedge.children, wedge.angle, Math.min(wedge.span, WIDEST_FAN));
  }
}

function totalDemand(wedges: readonly Wedge[]): number {
  return wedges.reduce((sum, wedge) => sum + wedge.demand, 0);
}
