// What waits for what, through blockers and parts together. A card has a start and an end: it starts after its blockers
// have ended and its parent could start, and ends after its parts have. A cycle among these would wait for ever.
import { closingCycles, type Arrow } from './cycles.js';
import { MAX_NESTING } from './parts.dto.js';

/** The card `to` waits for the card `from`. */
export type Blocker = Arrow;

export interface Parenthood {
  id: number;
  parentId: number;
}

export interface Waits {
  blockers: readonly Blocker[];
  parents: readonly Parenthood[];
}

export type Trouble = 'cycle' | 'depth';

const startOf = (card: number): number => 2 * card;
const endOf = (card: number): number => 2 * card + 1;

/** Returns those of `added` that must be left out, each with the reason. `stored` may include them, or what they replace. */
export function troublesOf(stored: Waits, added: Partial<Waits>): Map<Blocker | Parenthood, Trouble> {
  const { blockers = [], parents = [] } = added;
  const [pairs, parts] = [new Set(blockers.map(pairOf)), new Set(parents.map(({ id }) => id))];
  const kept = stored.parents.filter(({ id }) => !parts.has(id));
  const standing = [...stored.blockers.filter((blocker) => !pairs.has(pairOf(blocker))), ...kept].flatMap(arrowsOf);
  const fresh = new Map([...blockers, ...parents].flatMap((wait) => arrowsOf(wait).map((arrow) => [arrow, wait])));
  const cards = new Set([...stored.blockers, ...blockers].flatMap(({ from, to }) => [from, to]));
  for (const { id, parentId } of [...kept, ...parents]) cards.add(id).add(parentId);
  const work = [...cards].map((card) => ({ from: startOf(card), to: endOf(card) }));

  const troubles = new Map<Blocker | Parenthood, Trouble>();
  for (const arrow of closingCycles([...work, ...standing], [...fresh.keys()])) {
    if (fresh.has(arrow)) troubles.set(fresh.get(arrow)!, 'cycle');
  }
  const acyclic = parents.filter((parenthood) => !troubles.has(parenthood));
  for (const parenthood of nestingTooDeep(kept, acyclic)) troubles.set(parenthood, 'depth');
  return troubles;
}

export function pairOf({ from, to }: Blocker): string {
  return `${from}>${to}`;
}

function arrowsOf(wait: Blocker | Parenthood): Arrow[] {
  if ('from' in wait) return [{ from: endOf(wait.from), to: startOf(wait.to) }];
  return [
    { from: startOf(wait.parentId), to: startOf(wait.id) },
    { from: endOf(wait.id), to: endOf(wait.parentId) },
  ];
}

/** Where a card would have too many above it, the lowest of the new parents on its way up is left out. */
function nestingTooDeep(kept: readonly Parenthood[], added: readonly Parenthood[]): Parenthood[] {
  const byPart = new Map([...kept, ...added].map((parenthood) => [parenthood.id, parenthood]));
  const isNew = new Set(added);
  return [...byPart.keys()].flatMap((card) => {
    const way: Parenthood[] = [];
    for (let up = byPart.get(card); up && way.length <= MAX_NESTING; up = byPart.get(up.parentId)) way.push(up);
    const culprit = way.length > MAX_NESTING && way.find((parenthood) => isNew.has(parenthood));
    if (culprit) byPart.delete(culprit.id);
    return culprit || [];
  });
}
