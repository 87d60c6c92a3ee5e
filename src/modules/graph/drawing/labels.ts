import { textWidth, wrap, type Frame } from '../../../shared/layout/index.js';
import type { Grid } from '../grid.js';
import { element, escape } from './markup.js';
import { PAPER, SOFT_INK } from './paint.js';
import type { Route } from './route.js';

const FONT = { size: 11, lineHeight: 14 };
const PADDING = { x: 4, y: 2 };
/** The narrower fits between a parent and its children. */
const LINE_WIDTHS = [150, 46];
/** Places along the link, best first. */
const SHARES = [0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.9, 0.1];

export interface Label extends Frame {
  lines: string[];
}

/**
 * Places a label on its link, clear of blocks and earlier labels if there is such a place. It then counts as an
 * obstacle itself.
 */
export function placeLabel(text: string, route: Route, obstacles: Grid): Label {
  const places = LINE_WIDTHS.flatMap((lineWidth) => placesFor(text, route, lineWidth));
  // Where none is clear, the narrowest hides the least.
  const label = places.find((place) => !obstacles.hasNear(place, 0)) ?? places.at(-SHARES.length)!;
  obstacles.add(label);
  return label;
}

/** Returns whether it fits near the middle of the route without being squeezed. */
export function hasRoomForLabel(text: string, route: Route, obstacles: Grid): boolean {
  return placesFor(text, route, LINE_WIDTHS[0]!)
    .slice(0, 3)
    .some((place) => !obstacles.hasNear(place, 0));
}

function placesFor(text: string, route: Route, lineWidth: number): Label[] {
  const longestWord = Math.max(...text.split(/\s+/).map((word) => textWidth(word, FONT.size)));
  const lines = wrap(text, Math.min(Math.max(lineWidth, longestWord), LINE_WIDTHS[0]!), FONT.size);
  const width = Math.max(...lines.map((line) => textWidth(line, FONT.size))) + 2 * PADDING.x;
  const height = lines.length * FONT.lineHeight + 2 * PADDING.y;
  return SHARES.map((share) => route.at(share)).map(({ x, y }) => ({
    x: x - width / 2,
    y: y - height / 2,
    width,
    height,
    lines,
  }));
}

export function drawLabel({ lines, ...frame }: Label): string {
  const texts = lines.map((line, index) => {
    const y = frame.y + PADDING.y + index * FONT.lineHeight + FONT.size;
    return element('text', { x: frame.x + frame.width / 2, y, 'font-size': FONT.size, fill: SOFT_INK }, escape(line));
  });
  return element('rect', { ...frame, rx: 5, fill: PAPER, stroke: '#e2e8f0' }) + texts.join('');
}
