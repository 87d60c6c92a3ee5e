// Which commits a sync brings to the default branch, and when each counts as having got there.
import { reach, type Graph } from './graph.js';

/** On the embedded database, every other call waits while a portion lands. */
const PORTION = { commits: 250, changes: 1500 };

export interface Arrival {
  hash: string;
  /** Counts only if the commit has never landed. */
  landedAt: string;
  /** It is of the past that the server is catching up on, not news. */
  isHistory: boolean;
  settles: boolean;
  changeCount: number;
}

export interface Clock {
  now: string;
  /** When the server last heard where the default branch is. */
  lastLooked: string | null;
}

/** Returns what is left to do for the commits of `bringers`, in its order. */
export function arrivalsOf(graph: Graph, bringers: ReadonlyMap<string, string>, clock: Clock): Arrival[] {
  const landed = [...bringers.keys()].filter((hash) => graph.get(hash)!.isOnDefault);
  const past = reach(graph, landed);
  const [settled, anchored] = [new Set<string>(), new Set(landed)];
  for (const hash of bringers.keys()) {
    const { parents, isWhole, ordinal } = graph.get(hash)!;
    if (ordinal !== null || (isWhole && parents.every((parent) => settled.has(parent)))) settled.add(hash);
    if (parents.some((parent) => anchored.has(parent))) anchored.add(hash);
  }
  return [...bringers].flatMap(([hash, bringer]) => {
    const { isOnDefault, isTold, ordinal, changeCount } = graph.get(hash)!;
    const settles = ordinal === null && settled.has(hash);
    if (isOnDefault && isTold && !settles) return [];
    const { committedAt } = graph.get(bringer)!;
    const isHistory = !isOnDefault && (past.has(hash) || !anchored.has(bringer) || clock.lastLooked === null);
    const landedAt = landingTime(committedAt, isHistory ? { ...clock, lastLooked: null } : clock);
    return { hash, landedAt, isHistory, settles, changeCount };
  });
}

/** A commit that the branch lacked at the last look has come since, whatever its date: by a fast-forward or a late push. */
export function landingTime(committedAt: string, { now, lastLooked }: Clock): string {
  // Git counts whole seconds, so a commit in the same second as a write is taken to be the later of the two.
  const latest = committedAt.replace('.000Z', '.999Z');
  return latest > now || (lastLooked !== null && committedAt < lastLooked) ? now : latest;
}

/** Cuts arrivals into runs that one short transaction can land. */
export function inPortions(arrivals: readonly Arrival[]): Arrival[][] {
  const portions: Arrival[][] = [];
  let changes = 0;
  for (const arrival of arrivals) {
    const last = portions.at(-1);
    changes += arrival.changeCount;
    if (
      last &&
      last.length < PORTION.commits &&
      changes <= PORTION.changes &&
      last[0]!.isHistory === arrival.isHistory
    ) {
      last.push(arrival);
    } else {
      portions.push([arrival]);
      changes = arrival.changeCount;
    }
  }
  return portions;
}
