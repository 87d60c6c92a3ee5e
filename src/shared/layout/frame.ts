/** In whole pixels. */
export interface Size {
  width: number;
  height: number;
}

/** The y axis points down. */
export interface Point {
  x: number;
  y: number;
}

/** A size and its top-left corner, in whole pixels. */
export interface Frame extends Size {
  x: number;
  y: number;
}

/** A block's id and where it goes. */
export type Placement = [id: string, frame: Frame];

export function frameAt(x: number, y: number, { width, height }: Size): Frame {
  return { x, y, width, height };
}

export function centreOf(frame: Frame): Point {
  return { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
}

/** Mirrors in the diagonal, so that code written for maps that grow right also serves those that grow down. */
export function transpose(frame: Frame): Frame {
  return { x: frame.y, y: frame.x, width: frame.height, height: frame.width };
}

export function areWithin(gap: number, a: Frame, b: Frame): boolean {
  return (
    a.x < b.x + b.width + gap && b.x < a.x + a.width + gap && a.y < b.y + b.height + gap && b.y < a.y + a.height + gap
  );
}

/** Returns the smallest frame around one or more placements. */
export function boundsOf(placements: Iterable<Placement>): Frame {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [, frame] of placements) {
    left = Math.min(left, frame.x);
    top = Math.min(top, frame.y);
    right = Math.max(right, frame.x + frame.width);
    bottom = Math.max(bottom, frame.y + frame.height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

export function shift(placements: readonly Placement[], by: Point): Placement[] {
  return placements.map(([id, frame]) => [id, frameAt(frame.x + by.x, frame.y + by.y, frame)]);
}
