import { groupBy } from '../../../core/index.js';

export interface Arrow {
  from: number;
  to: number;
}

interface Visit {
  node: number;
  via?: Arrow;
  next: number;
}

/**
 * Returns the new arrows that must be left out for there to be no cycle, in one depth-first walk of all of them.
 * graphology does not serve here: a check for each arrow is quadratic on a long chain, and its search for strongly
 * connected components overflows the stack on one.
 */
export function closingCycles(existing: readonly Arrow[], added: readonly Arrow[]): Set<Arrow> {
  const outgoing = groupBy([...existing, ...added], ({ from }) => from);
  const isNew = new Set<Arrow | undefined>(added);
  const [refused, finished, onPath] = [new Set<Arrow>(), new Set<number>(), new Set<number>()];
  const path: Visit[] = [];
  const enter = (node: number, via?: Arrow): void => {
    if (finished.has(node)) return;
    path.push({ node, via, next: 0 });
    onPath.add(node);
  };
  /** An arrow that is already there stays, so the walk backs out to the last new one in its cycle. */
  const breakCycle = (closing: Arrow): void => {
    let culprit = closing;
    while (!isNew.has(culprit) && path.at(-1)!.node !== closing.to) {
      const { node, via } = path.pop()!;
      onPath.delete(node);
      culprit = via!;
    }
    refused.add(culprit);
  };

  for (const start of outgoing.keys()) {
    enter(start);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const arrow = outgoing.get(visit.node)?.[visit.next++];
      if (!arrow) {
        finished.add(visit.node);
        onPath.delete(path.pop()!.node);
      } else if (refused.has(arrow)) continue;
      else if (onPath.has(arrow.to)) breakCycle(arrow);
      else enter(arrow.to, arrow);
    }
  }
  return refused;
}
