import { expect, test } from '@jest/globals';
import { nodesInCycles } from './invariants.js';

const edgesOf = (text: string) => text.split(' ').map(([source, target]) => ({ source, target }));

test.each([
  ['ab ac bd cd ab', ''],
  ['aa', 'a'],
  ['ab bc cb cd xy', 'bcd'],
])('the edges %s have %j on or after a cycle', async (edges, nodes) => {
  expect(await nodesInCycles(edgesOf(edges))).toEqual([...nodes]);
});

test('a long chain does not overflow the stack', async () => {
  const chain = Array.from({ length: 20_000 }, (_, n) => ({ source: `${n}`, target: `${n + 1}` }));
  expect(await nodesInCycles(chain)).toEqual([]);
});
