import type { Direction } from './branches.js';
import { frameAt, type Frame, type Point } from './frame.js';
import type { Occupancy } from './occupancy.js';
import { BLOCK_GAP } from './spacing.js';

/** Distances from the usual place, away from the parent, at which to look for room. */
const LANES = [0, 80, 160, 240, 320];

/** A block reads better in line with its siblings than behind them, so moving away costs more than moving along. */
const LANE_COST = 4;
const HIGHEST_COST = 1600;

const STEP: Record<Direction, Point> = { right: { x: 1, y: 0 }, left: { x: -1, y: 0 }, down: { x: 0, y: 1 } };

/**
 * Returns a free place near `wanted`, for branches that grow in `direction`. It tries after the existing siblings
 * first.
 */
export function findRoom(wanted: Frame, direction: Direction, occupancy: Occupancy): Frame {
  const alongSiblings = direction === 'down' ? 'right' : 'down';
  let best: Frame | undefined;
  let bestCost = HIGHEST_COST;

  for (const lane of LANES) {
    const start = move(wanted, direction, lane);
    const limit = bestCost - lane * LANE_COST;
    const distance = distanceToRoom(start, alongSiblings, occupancy, limit);
    if (distance < limit) {
      best = move(start, alongSiblings, distance);
      bestCost = lane * LANE_COST + distance;
    }
  }
  // Maps are far broader than they are deep, so the shortest way out of a crowd is the way the branch grows.
  return best ?? move(wanted, direction, distanceToRoom(wanted, direction, occupancy, Infinity));
}

/** Returns how far `start` must slide to be free. It gives up on reaching `limit`. */
function distanceToRoom(start: Frame, direction: Direction, occupancy: Occupancy, limit: number): number {
  let distance = 0;
  while (distance < limit) {
    const obstacles = occupancy.obstaclesTo(move(start, direction, distance));
    if (obstacles.length === 0) break;
    for (const obstacle of obstacles) distance = Math.max(distance, distancePast(obstacle, start, direction));
  }
  return distance;
}

function distancePast(obstacle: Frame, frame: Frame, direction: Direction): number {
  switch (direction) {
    case 'right':
      return obstacle.x + obstacle.width + BLOCK_GAP - frame.x;
    case 'left':
      return frame.x + frame.width + BLOCK_GAP - obstacle.x;
    case 'down':
      return obstacle.y + obstacle.height + BLOCK_GAP - frame.y;
  }
}

function move(frame: Frame, direction: Direction, distance: number): Frame {
  const step = STEP[direction];
  return frameAt(frame.x + step.x * distance, frame.y + step.y * distance, frame);
}
