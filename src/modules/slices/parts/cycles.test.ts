import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { closingCycles, type Arrow } from './cycles.js';

function reaches(arrows: Arrow[], start: number, goal: number): boolean {
  const seen = new Set([start]);
  for (const node of seen) for (const { from, to } of arrows) if (from === node) seen.add(to);
  return seen.has(goal);
}

test('leaves out only new arrows that are on a cycle, and leaves no cycle', () => {
  const arrows = fc.array(fc.record({ from: fc.nat(7), to: fc.nat(7) }), { maxLength: 14 });
  const property = fc.property(arrows, arrows, (some, added) => {
    const existing = some.filter(({ from, to }) => from < to);
    const all = [...existing, ...added];
    const refused = closingCycles(existing, added);
    const kept = all.filter((arrow) => !refused.has(arrow));
    expect([...refused].every((one) => added.includes(one) && reaches(all, one.to, one.from))).toBe(true);
    expect(kept.some(({ from, to }) => reaches(kept, to, from))).toBe(false);
  });
  fc.assert(property, { seed: 21, numRuns: 300 });
});
