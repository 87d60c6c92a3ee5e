import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { joined } from '../../../test/support/reading-on.js';
import { cutReply } from './reply-cut.js';
import { ReplyLimit } from './reply-limit.js';

const limit = new ReplyLimit(8000);
const table = (size: number, value: unknown) =>
  Object.fromEntries(Array.from({ length: size }, (_, n) => [`key${n}`, value]));

function partsOf(reply: string | object) {
  const { first, later } = cutReply(reply, limit, 'key', 'Some advice.');
  const parts = [first, ...later];
  expect(Math.max(...parts.map((part) => Buffer.byteLength(part)))).toBeLessThanOrEqual(limit.bytes);
  return parts;
}

function expectWhole(reply: object) {
  expect(joined(partsOf(reply))).toEqual({ ...reply, truncated: true, notice: expect.stringContaining('read_more') });
}

test.each([
  ['a long list', { rows: Array(10_000).fill('row') }],
  ['many keys', { ids: table(3000, 'id') }],
  ['tables of tables', table(12, table(12, '字'.repeat(600)))],
  ['a text of escapes and emoji', { text: '"\u0001🌱'.repeat(9000) }],
])('JSON with %s comes in parts that fit, and add up to the whole', (_case, reply) => expectWhole(reply));

test('so does JSON of any shape', () => {
  const text = fc.tuple(fc.constantFrom('a', '"', '字', '🌱'), fc.nat(3000)).map(([unit, times]) => unit.repeat(times));
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      text,
      fc.integer(),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(fc.constantFrom('a', 'b', '7', 'é'), tie('value'), { noNullPrototype: true }),
    ),
  }));
  const property = fc.property(value, value, (a, b) => expectWhole({ a, long: 'x'.repeat(8000), b }));
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('a key that is longer than a part still arrives', () => {
  const key = 'k'.repeat(20_000);
  const texts = partsOf({ [key]: 1 })
    .slice(1)
    .flatMap((part) => JSON.parse(part).rest.map(({ value }) => value));
  expect(JSON.parse(texts.join('')).value).toEqual({ [key]: 1 });
});

test("the first part keeps the small fields, the tool's own notice and a start of each large field", () => {
  const reply = { nodes: table(900, 'id'), edges: table(900, 'id'), version: 7, notice: 'Send the cursor.' };
  expect(JSON.parse(partsOf(reply)[0])).toMatchObject({
    notice: expect.stringMatching(/^Cut in nodes, edges\. Some advice\..*read_more.* Send the cursor\.$/),
    edges: { key0: 'id' },
    version: 7,
  });
});

test('markdown is never cut through a character', () => {
  const text = 'a🌱'.repeat(9000);
  const parts = partsOf(text);
  expect([joined(parts), parts.every((part) => part.isWellFormed())]).toEqual([text, true]);
});
