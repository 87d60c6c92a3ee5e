import { diffArrays } from 'diff';
import type { Sentence } from './sentences.js';

/** What one side made of one sentence of the base. One more slot, which holds no sentence, stands for the end. */
export interface Slot {
  /** These were put in before it. */
  inserted: Sentence[];
  /** These stand in its place. There are none if it was deleted, or rewritten together with the one before. */
  now: Sentence[];
  fate: 'kept' | 'rewritten' | 'deleted';
  /** It was deleted or rewritten together with the one before, so nothing can go between them. */
  continues?: boolean;
}

/** A diff costs the square of its edits, and on repetitive text their number times its length. */
const MAX_EDITS = 600;
const MAX_COMPARISONS = 4_000_000;

/** Returns a slot for each sentence of the base and for its end, or undefined if that would take too long. */
export function align(base: Sentence[], side: Sentence[]): Slot[] | undefined {
  const runs = runsOf(textsOf(base), textsOf(side));
  if (!runs) return undefined;
  const slots: Slot[] = [];
  let [inserted, next]: [Sentence[], number] = [[], 0];
  for (const { from, to } of runs) {
    const now = side.slice(next, (next += to));
    if (from === 0) inserted = inserted.concat(now);
    for (let index = 0; index < from; index++, inserted = []) {
      if (from === to) {
        const isKept = now[index]!.text === base[slots.length]!.text;
        slots.push({ inserted, now: [now[index]!], fate: isKept ? 'kept' : 'rewritten' });
      } else {
        const continues = index > 0;
        slots.push({ inserted, now: continues ? [] : now, fate: to > 0 ? 'rewritten' : 'deleted', continues });
      }
    }
  }
  return [...slots, { inserted, now: [], fate: 'kept' }];
}

export function textsOf(sentences: readonly Sentence[]): string[] {
  return sentences.map(({ text }) => text);
}

/** So many sentences of the base became so many of the side. Where the numbers agree, they pair off in order. */
interface Run {
  from: number;
  to: number;
}

function runsOf(base: string[], side: string[]): Run[] | undefined {
  const shorter = Math.min(base.length, side.length);
  let [start, end] = [0, 0];
  while (start < shorter && base[start] === side[start]) start++;
  while (start + end < shorter && base.at(-1 - end) === side.at(-1 - end)) end++;
  const middle = diffRuns(base.slice(start, base.length - end), side.slice(start, side.length - end));
  return middle && [{ from: start, to: start }, ...middle, { from: end, to: end }];
}

function diffRuns(base: string[], side: string[]): Run[] | undefined {
  const whole = [{ from: base.length, to: side.length }];
  const known = new Set(base);
  if (!side.some((text) => known.has(text))) return whole;
  const maxEditLength = Math.min(MAX_EDITS, Math.ceil(MAX_COMPARISONS / (base.length + side.length)));
  const changes = diffArrays(base, side, { maxEditLength });
  if (!changes) return undefined;
  // Among equal sentences, a diff may read an edit in place as an insertion here and a deletion far away.
  const removals = changes.reduce((sum, { removed, count }) => sum + (removed ? count : 0), 0);
  if (base.length === side.length && base.filter((text, index) => text !== side[index]).length <= removals)
    return whole;
  const runs: Run[] = [];
  changes.forEach(({ added, removed, count }, index) => {
    if (added && changes[index - 1]?.removed) runs.at(-1)!.to = count;
    else runs.push({ from: added ? 0 : count, to: removed ? 0 : count });
  });
  return runs;
}
