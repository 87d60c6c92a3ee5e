import { head } from '../../core/index.js';
import type { Reply } from './tool.js';

export const MAX_REPLY_LENGTH = 80_000;

export function textOf(reply: Reply): string {
  return typeof reply === 'string' ? reply : JSON.stringify(reply);
}

export function fits(reply: Reply): boolean {
  return textOf(reply).length <= MAX_REPLY_LENGTH;
}

/** Returns the greatest amount, up to `most`, whose rendering fits a reply, or 0. A greater amount must not render shorter. */
export function mostThatFits(most: number, render: (amount: number) => Reply): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(render(middle))) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Returns as much of a document from `offset` as fits a reply, followed by the offset to ask for next. */
export function pageOfText(document: string, offset: number, howToContinue: (next: number) => string): string {
  const remaining = document.slice(offset);
  if (fits(remaining)) return remaining;
  const notice = (next: number): string =>
    `\n\n[Truncated at character ${next} of ${document.length}. ${howToContinue(next)}]`;
  const page = head(remaining, MAX_REPLY_LENGTH - notice(document.length).length);
  return page + notice(offset + page.length);
}

/** Truncates a reply that is still too long. Tools whose replies can grow page them before this. */
export function withinBudget(reply: Reply, rest = 'Ask for less at a time.'): string {
  const whole = textOf(reply);
  if (whole.length <= MAX_REPLY_LENGTH) return whole;
  if (typeof reply === 'string') return pageOfText(reply, 0, () => rest);
  const marks = { truncated: true, notice: rest };
  const render = (size: number): object => ({ ...(shorten(reply, size) as object), ...marks });
  const shortened = render(mostThatFits(MAX_REPLY_LENGTH, render));
  return textOf(fits(shortened) ? shortened : marks);
}

/** No id or title is this long, so cutting leaves them whole. */
const SHORTEST_CUT_TEXT = 600;
/** No record has this many fields, so only objects that serve as tables lose keys. */
const FEWEST_KEPT_KEYS = 50;

/** Keeps at most `size` items of each list or table, and about as many characters of each long text. */
function shorten(value: unknown, size: number): unknown {
  if (typeof value === 'string') return head(value, Math.max(size, SHORTEST_CUT_TEXT));
  if (Array.isArray(value)) return value.slice(0, size).map((item) => shorten(item, size));
  if (typeof value !== 'object' || value === null) return value;
  const kept = Object.entries(value).slice(0, Math.max(size, FEWEST_KEPT_KEYS));
  return Object.fromEntries(kept.map(([key, member]) => [key, shorten(member, size)]));
}
