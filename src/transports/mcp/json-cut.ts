import { bytesOf, headWithin } from './reply-limit.js';

/** Something that a cut left out of a JSON value. */
export interface Piece {
  /** The keys and indexes that lead to the text, list or object which this continues. */
  path: (string | number)[];
  /** How many characters of that text, or items of that list, came before. */
  from?: number;
  value: unknown;
}

/** A value up to this size, such as an id or a row, comes whole or waits for a later part. */
const SMALL_BYTES = 1500;
/** With less room than this, a larger value is not begun. */
const LEAST_ROOM = 200;

export const jsonBytes = (value: unknown): number => bytesOf(JSON.stringify(value));

/** Returns the start of a piece's value that fits so many bytes of JSON, and adds the remainder to `leftOut`. */
export function cutJson(piece: Piece, room: number, leftOut: Piece[]): unknown {
  const { path, from = 0, value } = piece;
  if (typeof value !== 'string' && !Array.isArray(value)) return startOfObject(piece, room, leftOut);
  const kept = typeof value === 'string' ? headWithin(value, room, jsonBytes) : startOfList(piece, room, leftOut);
  if (kept.length < value.length) leftOut.push({ path, from: from + kept.length, value: value.slice(kept.length) });
  return kept;
}

function startOfList({ path, from = 0, value }: Piece, room: number, leftOut: Piece[]): unknown[] {
  const kept: unknown[] = [];
  let free = room - '[]'.length;
  for (const item of value as unknown[]) {
    const size = jsonBytes(item) + ','.length;
    if (size > free) {
      if (size <= SMALL_BYTES || free < LEAST_ROOM) break;
      return [...kept, cutJson({ path: [...path, from + kept.length], value: item }, free - ','.length, leftOut)];
    }
    kept.push(item);
    free -= size;
  }
  return kept;
}

/** Small members get their room first, so that an id, a version or a cursor is not lost behind a long text. */
function startOfObject({ path, value }: Piece, room: number, leftOut: Piece[]): object {
  const members = Object.entries(value as object).map(([key, member]) => ({ key, member, size: jsonBytes(member) }));
  const kept = new Map<string, unknown>();
  let free = room - '{}'.length;
  const [small, large] = [members.filter(isSmall), members.filter((member) => !isSmall(member))];
  for (const [index, { key, member, size }] of [...small, ...large].entries()) {
    // Some room is held back, so that the large members after this one are at least begun.
    const heldBack = size <= SMALL_BYTES ? 0 : Math.min((members.length - index - 1) * 2 * LEAST_ROOM, free >> 2);
    const share = free - heldBack - jsonBytes(key) - ':,'.length;
    if (size > share && (size <= SMALL_BYTES || share < LEAST_ROOM)) continue;
    kept.set(key, size <= share ? member : cutJson({ path: [...path, key], value: member }, share, leftOut));
    free = share + heldBack - jsonBytes(kept.get(key));
  }
  const waiting = members.filter(({ key }) => !kept.has(key)).map(({ key, member }) => [key, member]);
  if (waiting.length > 0) leftOut.push({ path, value: Object.fromEntries(waiting) });
  return Object.fromEntries(members.filter(({ key }) => kept.has(key)).map(({ key }) => [key, kept.get(key)]));
}

function isSmall({ size }: { size: number }): boolean {
  return size <= SMALL_BYTES;
}

/** Deals pieces out to parts of so many bytes, and cuts them again where a part ends. */
export function inParts(pieces: readonly Piece[], room: number): Piece[][] {
  const waiting = [...pieces];
  const parts: Piece[][] = [[]];
  let free = room;
  for (let piece = waiting.shift(); piece; piece = waiting.shift()) {
    const leftOut: Piece[] = [];
    const share = free - jsonBytes({ ...piece, value: 0 });
    const value = share < LEAST_ROOM ? '' : cutJson(piece, share, leftOut);
    if (jsonBytes(value) > '""'.length) {
      parts.at(-1)!.push({ ...piece, value });
      free = share - jsonBytes(value);
      waiting.unshift(...leftOut);
    } else if (free < room) {
      parts.push([]);
      free = room;
      waiting.unshift(piece);
    } else {
      // A key is longer than a whole part, so its object can only go as JSON text.
      waiting.unshift({ path: [], value: JSON.stringify(piece) });
    }
  }
  return parts;
}
