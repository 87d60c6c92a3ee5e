import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { MAX_NESTING } from './parts.dto.js';
import { troublesOf, type Waits } from './waits.js';

const CARDS = [1, 2, 3, 4, 5, 6];
const NONE: Waits = { blockers: [], parents: [] };

/** Finishes whatever waits for nothing, as a team would, and says whether that gets through all the cards. */
function canFinish({ blockers, parents }: Waits): boolean {
  const lineageOf = (card: number): Set<number> => {
    const lineage = new Set([card]);
    for (const one of lineage) for (const { id, parentId } of parents) if (id === one) lineage.add(parentId);
    return lineage;
  };
  const open = new Set(CARDS);
  const isReady = (card: number): boolean =>
    !parents.some(({ id, parentId }) => parentId === card && open.has(id)) &&
    !blockers.some(({ from, to }) => lineageOf(card).has(to) && open.has(from));
  for (let next = CARDS.find(isReady); next; next = [...open].find(isReady)) open.delete(next);
  return open.size === 0;
}

test('a blocker or a parent is refused exactly when some card could then never be finished', () => {
  const card = fc.constantFrom(...CARDS);
  const property = fc.property(
    fc.array(fc.tuple(fc.boolean(), card, card), { size: 'medium', maxLength: 15 }),
    (steps) => {
      let stored = NONE;
      for (const [isBlocker, a, b] of steps) {
        const added = isBlocker
          ? { ...NONE, blockers: [{ from: a, to: b }] }
          : { ...NONE, parents: [{ id: a, parentId: b }] };
        const next = {
          blockers: [...stored.blockers, ...added.blockers],
          parents: [...stored.parents.filter(({ id }) => isBlocker || id !== a), ...added.parents],
        };
        expect(troublesOf(stored, added).size === 0).toBe(canFinish(next));
        if (canFinish(next)) stored = next;
      }
    },
  );
  fc.assert(property, { seed: 17, numRuns: 200 });
});

test('a long chain of parents is cut wherever it would pass the limit', () => {
  const parents = Array.from({ length: 2 * MAX_NESTING + 2 }, (_, n) => ({ id: n + 1, parentId: n }));
  expect([...troublesOf(NONE, { parents })]).toEqual([
    [parents[MAX_NESTING], 'depth'],
    [parents[2 * MAX_NESTING + 1], 'depth'],
  ]);
});
