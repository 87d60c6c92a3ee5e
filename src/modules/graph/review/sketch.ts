import { count, quote } from '../../../core/index.js';
import { boundsOf, centreOf, type Frame, type Point } from '../../../shared/layout/index.js';
import type { MapBlock } from '../../boards/index.js';
import { topmost } from '../topmost.js';

const MAX_NUMBERED = 99;
const MOST_CELLS = { across: 26, down: 48 };
/** The fewest pixels that a cell stands for: less than the smallest block, so that a small map needs no nudging. */
const SMALLEST_CELL = { width: 40, height: 32 };
const CELL_CHARACTERS = 3;

/** Returns the blocks as numbers on a grid of text, where they sit, followed by the key to the numbers. */
export function sketch(blocks: readonly MapBlock[]): string {
  if (blocks.length === 0) return 'The map is empty.';
  const shown = topmost(blocks, MAX_NUMBERED);
  const bounds = boundsOf(shown.map((block) => [block.id, block]));
  const which = shown.length < blocks.length ? `The ${shown.length} nearest the top of ` : '';
  return [
    `${which}${count(blocks.length, 'block')}, over ${Math.round(bounds.width)} by ${Math.round(bounds.height)} pixels:`,
    ...plot(shown, bounds),
    '',
    ...shown.map(({ title, x, y }, index) => `${index + 1} ${quote(title)} at ${Math.round(x)},${Math.round(y)}`),
  ].join('\n');
}

function plot(blocks: readonly MapBlock[], bounds: Frame): string[] {
  const cellWidth = Math.max(SMALLEST_CELL.width, bounds.width / MOST_CELLS.across);
  const cellHeight = Math.max(SMALLEST_CELL.height, bounds.height / MOST_CELLS.down);
  const rows = Array.from({ length: MOST_CELLS.down }, () => Array<string>(MOST_CELLS.across).fill(''));
  for (const [index, block] of blocks.entries()) {
    const { x, y } = centreOf(block);
    const cell = nearestFree(rows, { x: (x - bounds.x) / cellWidth - 0.5, y: (y - bounds.y) / cellHeight - 0.5 });
    rows[cell.y]![cell.x] = String(index + 1);
  }
  const lines = rows.map((row) =>
    row
      .map((cell) => cell.padStart(CELL_CHARACTERS))
      .join('')
      .trimEnd(),
  );
  return lines.slice(0, lines.findLastIndex(Boolean) + 1);
}

function nearestFree(rows: readonly string[][], wanted: Point): Point {
  let nearest = { x: 0, y: 0, distance: Infinity };
  for (const [y, row] of rows.entries()) {
    for (const [x, cell] of row.entries()) {
      const distance = (x - wanted.x) ** 2 + (y - wanted.y) ** 2;
      if (!cell && distance < nearest.distance) nearest = { x, y, distance };
    }
  }
  return nearest;
}
