import { groupBy } from '../../../core/index.js';

export interface Blocker {
  from: number;
  to: number;
}

interface Visit {
  card: number;
  via?: Blocker;
  next: number;
}

/**
 * Returns the new blockers that must be left out for there to be no cycle, in one depth-first walk of all of them.
 * graphology does not serve here: a check for each blocker is quadratic on a long chain, and its search for strongly
 * connected components overflows the stack on one.
 */
export function closingCycles(existing: readonly Blocker[], added: readonly Blocker[]): Set<Blocker> {
  const outgoing = groupBy([...existing, ...added], ({ from }) => from);
  const isNew = new Set<Blocker | undefined>(added);
  const [refused, finished, onPath] = [new Set<Blocker>(), new Set<number>(), new Set<number>()];
  const path: Visit[] = [];
  const enter = (card: number, via?: Blocker): void => {
    if (finished.has(card)) return;
    path.push({ card, via, next: 0 });
    onPath.add(card);
  };
  /** A blocker that is already there stays, so the walk backs out to the last new one in its cycle. */
  const breakCycle = (closing: Blocker): void => {
    let culprit = closing;
    while (!isNew.has(culprit) && path.at(-1)!.card !== closing.to) {
      const { card, via } = path.pop()!;
      onPath.delete(card);
      culprit = via!;
    }
    refused.add(culprit);
  };

  for (const start of outgoing.keys()) {
    enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const blocker = outgoing.get(visit.card)?.[visit.next++];
      if (!blocker) {
        finished.add(visit.card);
        onPath.delete(path.pop()!.card);
      } else if (refused.has(blocker)) continue;
      else if (onPath.has(blocker.to)) breakCycle(blocker);
      else enter(blocker.to, blocker);
    }
  }
  return refused;
}
