import { expect, test } from '@jest/globals';
import { buildSchema } from 'graphql';
import { parseWithinLimits } from './query-size.js';

const schema = buildSchema('type Query { a: Query }');
const parsing = (query: string) => () => parseWithinLimits(schema, query);
const nest = (levels: number, inner: string, opener = 'a') =>
  `${`${opener} { `.repeat(levels)}${inner}${' }'.repeat(levels)}`;
const fragments = (amount: number, body: (next: string) => string, last = 'a') =>
  `${Array.from({ length: amount }, (_, n) => `fragment F${n} on Query { ${body(`...F${n + 1}`)} }`).join(' ')}
   fragment F${amount} on Query { ${last} }`;

test.each([
  ['fields', (levels: number) => `{ ${nest(levels - 1, 'a')} }`],
  ['introspection', (levels: number) => `{ __schema { ${nest(levels - 2, 'a')} } }`],
  ['fragments', (levels: number) => `{ ...F0 } ${fragments(levels - 1, (next) => `... { a { ${next} } }`)}`],
  [
    'a fragment that is spread again further down',
    (levels: number) => `{ ...F ${nest(levels - 10, '...F')} } fragment F on Query { ${nest(9, 'a')} }`,
  ],
])('20 levels of %s pass, and 21 do not', (_case, queryOf) => {
  expect(parsing(queryOf(20))).not.toThrow();
  expect(parsing(queryOf(21))).toThrow(/20 levels/);
});

test('the longest chains that fit the token limit do not overflow the stack', () => {
  expect(parsing(`{ ...F0 } ${fragments(33, (next) => nest(97, next))}`)).toThrow(/20 levels/);
  expect(parsing(`{ ...F0 } ${fragments(33, (next) => nest(97, next, '...'))}`)).not.toThrow();
});

test.each(['a', '...F0'])('fragments that double 900 times and end in %s are refused', (last) => {
  expect(parsing(`{ ...F0 } ${fragments(900, (next) => `${next} ${next}`, last)}`)).toThrow(/10,000 selections/);
});
