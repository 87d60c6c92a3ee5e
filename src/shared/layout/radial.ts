import type { Tree } from './forest.js';
import { centreOf, frameAt, type Frame, type Placement, type Point } from './frame.js';
import { LEVEL_GAP } from './spacing.js';
import { cutWedges, FULL_TURN, reachToward, type Wedge } from './wedges.js';

/**
 * Rings the root with its descendants, clockwise from twelve o'clock. Nothing can overlap: each ring lies wholly
 * outside the one before it, and is wide enough for every block to stay inside its own wedge.
 */
export function growRings(root: Frame, children: readonly Tree[]): Placement[] {
  const hub = centreOf(root);
  const placements: Placement[] = [];
  let occupiedRadius = furthestCorner(root, hub);

  for (const ring of cutWedges(root, children)) {
    const radius = ring.wedges.reduce(
      (least, wedge) => Math.max(least, radiusToClear(wedge, occupiedRadius), radiusToFit(wedge)),
      ring.radius,
    );
    for (const wedge of ring.wedges) {
      const frame = frameOnRing(wedge, hub, radius);
      placements.push([wedge.tree.id, frame]);
      occupiedRadius = Math.max(occupiedRadius, furthestCorner(frame, hub));
    }
  }
  return placements;
}

function radiusToClear({ angle, tree }: Wedge, occupiedRadius: number): number {
  return occupiedRadius + LEVEL_GAP + reachToward(angle, tree);
}

/** Returns the radius from which the block touches neither side of its wedge. */
function radiusToFit({ angle, span, tree }: Wedge): number {
  const rightAngle = FULL_TURN / 4;
  const halfSpan = Math.min(span / 2, rightAngle);
  const towardStart = reachToward(angle - halfSpan - rightAngle, tree);
  const towardEnd = reachToward(angle + halfSpan + rightAngle, tree);
  return Math.max(towardStart, towardEnd) / Math.sin(halfSpan);
}

function frameOnRing({ angle, tree }: Wedge, hub: Point, radius: number): Frame {
  const x = hub.x + radius * Math.sin(angle) - tree.width / 2;
  const y = hub.y - radius * Math.cos(angle) - tree.height / 2;
  return frameAt(Math.round(x), Math.round(y), tree);
}

function furthestCorner(frame: Frame, from: Point): number {
  const { x, y } = centreOf(frame);
  return Math.hypot(Math.abs(x - from.x) + frame.width / 2, Math.abs(y - from.y) + frame.height / 2);
}
