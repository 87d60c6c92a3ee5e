import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { closingCycles, type Blocker } from './cycles.js';

function reaches(blockers: Blocker[], start: number, goal: number): boolean {
  const seen = new Set([start]);
  for (const card of seen) for (const { from, to } of blockers) if (from === card) seen.add(to);
  return seen.has(goal);
}

test('leaves out only new blockers that are on a cycle, and leaves no cycle', () => {
  const blockers = fc.array(fc.record({ from: fc.nat(7), to: fc.nat(7) }), { maxLength: 14 });
  const property = fc.property(blockers, blockers, (some, added) => {
    const existing = some.filter(({ from, to }) => from < to);
    const all = [...existing, ...added];
    const refused = closingCycles(existing, added);
    const kept = all.filter((blocker) => !refused.has(blocker));
    expect([...refused].every((one) => added.includes(one) && reaches(all, one.to, one.from))).toBe(true);
    expect(kept.some(({ from, to }) => reaches(kept, to, from))).toBe(false);
  });
  fc.assert(property, { seed: 21, numRuns: 300 });
});
