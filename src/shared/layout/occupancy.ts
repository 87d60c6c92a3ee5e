import { areWithin, type Frame, type Placement } from './frame.js';
import { BLOCK_GAP } from './spacing.js';

const CELL = 256;

/** The frames on a map, filed in a grid so that a search for room looks only at those nearby. */
export class Occupancy {
  private readonly frames: Frame[] = [];
  private readonly cells = new Map<string, Frame[]>();

  add(placements: Iterable<Placement>): void {
    for (const [, frame] of placements) {
      this.frames.push(frame);
      for (const key of cellsUnder(frame, 0)) {
        const cell = this.cells.get(key);
        if (cell) cell.push(frame);
        else this.cells.set(key, [frame]);
      }
    }
  }

  /** Returns the frames that overlap or crowd `area`. One may be listed twice. */
  obstaclesTo(area: Frame): Frame[] {
    const spansMoreCellsThanFrames = (area.width / CELL + 1) * (area.height / CELL + 1) > this.frames.length;
    const candidates = spansMoreCellsThanFrames
      ? this.frames
      : cellsUnder(area, BLOCK_GAP).flatMap((key) => this.cells.get(key) ?? []);
    return candidates.filter((frame) => areWithin(BLOCK_GAP, frame, area));
  }
}

function cellsUnder({ x, y, width, height }: Frame, margin: number): string[] {
  const keys: string[] = [];
  for (let column = cellOf(x - margin); column <= cellOf(x + width + margin); column++) {
    for (let row = cellOf(y - margin); row <= cellOf(y + height + margin); row++) keys.push(`${column},${row}`);
  }
  return keys;
}

function cellOf(coordinate: number): number {
  return Math.floor(coordinate / CELL);
}
