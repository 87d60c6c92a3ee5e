import type { Direction } from '../../../boards/index.js';

/** Returns the direction, given what a file calls the two ends of a line: "none", or any kind of arrowhead. */
export function directionOf(start: string, end: string): Direction {
  const [atStart, atEnd] = [start, end].map((head) => head.toLowerCase() !== 'none');
  if (atStart) return atEnd ? 'both' : 'start';
  return atEnd ? 'end' : 'none';
}
