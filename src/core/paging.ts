import { Optional } from './fields/field.js';
import { integer, line } from './fields/value-types.js';
import { Refusal } from './refusal.js';

export const DEFAULT_PAGE_SIZE = 50;
export const MAX_PAGE_SIZE = 1000;
const PAGE_BYTES = 8 * 2 ** 20;

export class PageInput {
  @Optional(integer({ min: 1 }), `Default ${DEFAULT_PAGE_SIZE}; a page holds at most ${MAX_PAGE_SIZE}`) limit?: number;
  @Optional(line(2000), 'From the previous page') cursor?: string;
}

export class Page {
  @Optional(line(2000), 'Send this to get the next page; absent on the last') cursor?: string;
}

/** The sort values of the last row served. Pages resume after it, so that writes in between shift nothing. */
export type Position = readonly (string | number)[];

export function pageSize({ limit = DEFAULT_PAGE_SIZE }: PageInput): number {
  return Math.min(limit, MAX_PAGE_SIZE);
}

/** Reads a cursor that holds values of the same types as `start`, which is also the answer without a cursor. */
export function resumeAfter<T extends Position>({ cursor }: PageInput, start: T): T {
  if (cursor === undefined) return start;
  const parts = Buffer.from(cursor, 'base64url').toString().split('\0');
  const position = parts.map((part, index) => (typeof start[index] === 'number' ? readWholeNumber(part) : part));
  if (position.length !== start.length || position.includes(Number.NaN) || encode(position) !== cursor) {
    throw new Refusal('invalid', '`cursor` is not one that this list gave out. Leave it out to start again.');
  }
  return position as unknown as T;
}

/** Cuts rows that were fetched with a limit of `pageSize + 1`; the extra row shows that a next page exists. */
export function cutPage<Row>(
  rows: Row[],
  input: PageInput,
  positionOf: (row: Row) => Position,
): { rows: Row[]; cursor?: string } {
  const page = rows.slice(0, pageSize(input));
  const last = page.at(-1);
  return { rows: page, cursor: last && rows.length > page.length ? encode(positionOf(last)) : undefined };
}

/**
 * Fetches a page of numbered rows that may hold long texts. It takes a portion at a time and ends the page early once that is large,
 * so that no `limit` can fill the memory.
 */
export async function fetchLongPage<Row>(
  input: PageInput,
  start: number,
  positionOf: (row: Row) => number,
  fetch: (after: number, limit: number) => Promise<Row[]>,
): Promise<{ rows: Row[]; cursor?: string }> {
  const rows: Row[] = [];
  let [after, bytes] = [resumeAfter<[number]>(input, [start])[0], 0];
  const isFull = (): boolean => rows.length === pageSize(input) || bytes > PAGE_BYTES;
  while (!isFull()) {
    const portion = Math.min(DEFAULT_PAGE_SIZE, pageSize(input) - rows.length);
    const found = await fetch(after, portion + 1);
    for (const row of found.slice(0, portion)) {
      if (isFull()) return { rows, cursor: encode([after]) };
      rows.push(row);
      after = positionOf(row);
      bytes += Buffer.byteLength(JSON.stringify(row));
    }
    if (found.length <= portion) return { rows };
  }
  return { rows, cursor: encode([after]) };
}

function readWholeNumber(source: string): number {
  return /^-?\d{1,15}$/.test(source) ? Number(source) : Number.NaN;
}

function encode(position: Position): string {
  return Buffer.from(position.join('\0')).toString('base64url');
}
