import { BLOCK_GAP, BRANCH_GAP } from './spacing.js';

/** One stretch of an outline. It starts where the step before it ends. */
interface Step {
  end: number;
  edge: number;
}

/**
 * One side of a branch's silhouette, from its first block to its furthest leaf. `end` runs the way the branch grows
 * and `edge` across it. Comparing outlines instead of bounding boxes lets a short branch tuck in beside a long one.
 */
export type Outline = readonly Step[];

/** Returns how far `next` must move across to clear `previous`. */
export function clearance(previous: Outline, next: Outline): number {
  let distance = -Infinity;
  for (let p = 0, n = 0; p < previous.length && n < next.length;) {
    const [before, after] = [previous[p]!, next[n]!];
    const areSiblings = p === 0 && n === 0;
    distance = Math.max(distance, before.edge - after.edge + (areSiblings ? BLOCK_GAP : BRANCH_GAP));
    if (before.end <= after.end) p++;
    if (after.end <= before.end) n++;
  }
  return distance;
}

/** Returns what is seen of two outlines when `front` hides `back` for as far as it reaches. */
export function overlay(front: Outline, back: Outline): Outline {
  const reach = front.at(-1)?.end ?? 0;
  const firstVisible = back.findIndex((step) => step.end > reach);
  return firstVisible < 0 ? front : front.concat(back.slice(firstVisible));
}

export function moveOutline(outline: Outline, along: number, across: number): Outline {
  return outline.map(({ end, edge }) => ({ end: end + along, edge: edge + across }));
}
