import { head } from '../../core/index.js';

/** A string is sent as it is, for markdown. An object is sent as compact JSON. */
export type Reply = string | object;

/** Clients cut longer replies without a word: Codex at about 10,000 tokens, and Claude Code at 50,000 characters. */
export const DEFAULT_REPLY_BYTES = 32_000;
export const REPLY_BYTES = { min: 8000, max: 80_000 };

export function textOf(reply: Reply): string {
  return typeof reply === 'string' ? reply : JSON.stringify(reply);
}

export function bytesOf(reply: Reply): number {
  return Buffer.byteLength(textOf(reply));
}

/** Returns the greatest amount up to `most` that passes a test, or 0. The test must pass for all lesser amounts. */
function greatest(most: number, passes: (amount: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Returns the longest start of a text that takes at most so many bytes, as `measure` counts them. */
export function headWithin(text: string, bytes: number, measure: (start: string) => number = bytesOf): string {
  const length = greatest(Math.min(text.length, bytes), (amount) => measure(head(text, amount)) <= bytes);
  return head(text, length);
}

/** The most that one reply may hold, in bytes of UTF-8. Tools use it to end their pages at a whole row. */
export class ReplyLimit {
  constructor(readonly bytes = DEFAULT_REPLY_BYTES) {}

  fits(reply: Reply): boolean {
    return bytesOf(reply) <= this.bytes;
  }

  /** Returns the greatest amount, up to `most`, whose rendering fits, or 0. A greater amount must not render shorter. */
  mostThatFits(most: number, render: (amount: number) => Reply): number {
    return greatest(most, (amount) => this.fits(render(amount)));
  }

  /** Returns as much of a document from `offset` as fits, followed by the offset to ask for next. */
  pageOfText(document: string, offset: number, howToContinue: (next: number) => string): string {
    const remaining = document.slice(offset);
    if (remaining.length <= this.bytes && this.fits(remaining)) return remaining;
    const notice = (next: number): string =>
      `\n\n[Truncated at character ${next} of ${document.length}. ${howToContinue(next)}]`;
    const page = headWithin(remaining, this.bytes - bytesOf(notice(document.length)));
    return page + notice(offset + page.length);
  }
}
