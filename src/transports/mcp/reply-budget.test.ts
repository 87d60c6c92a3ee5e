import { expect, test } from '@jest/globals';
import { MAX_REPLY_LENGTH, withinBudget } from './reply-budget.js';

const table = (size: number, value: unknown) =>
  Object.fromEntries(Array.from({ length: size }, (_, n) => [`key${n}`, value]));

test.each([
  ['a long list', { rows: Array(50_000).fill('row') }],
  ['many keys', { ids: table(20_000, 'id') }],
  ['tables of tables', table(40, table(40, 'x'.repeat(500)))],
  ['one huge key', { ['k'.repeat(100_000)]: 1 }],
])('a reply with %s is cut to the cap, and says so', (_case, reply) => {
  const text = withinBudget(reply, 'Read on.');
  expect(text.length).toBeLessThanOrEqual(MAX_REPLY_LENGTH);
  expect(JSON.parse(text)).toMatchObject({ truncated: true, notice: 'Read on.' });
});

test('a table that is cut keeps what fits, and the fields beside it', () => {
  const { ids, name } = JSON.parse(withinBudget({ ids: table(20_000, 'id'), name: 'Kept' }));
  expect(name).toBe('Kept');
  expect(Object.keys(ids).length).toBeGreaterThan(4000);
});
