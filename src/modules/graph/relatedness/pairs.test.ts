import { createHash } from 'node:crypto';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Network } from '../network.js';
import { byMeaning } from './close-meanings.js';
import { bySharedNeighbours, scoreOf } from './shared-neighbours.js';

const upTo = (amount: number) => [...Array(amount).keys()];
const networkOf = (size: number, links: number[][]) =>
  new Network(
    upTo(size).map((n) => ({ id: `${n}`, title: `${n}` })),
    links.map(([source, target]) => ({ source: `${source}`, target: `${target}` })),
  );
const endsOf = (pairs) => pairs.map(({ a, b }) => [Math.min(a, b), Math.max(a, b)]);

test('shared neighbours score as comparing every pair would', () => {
  const link = fc.uniqueArray(fc.nat(11), { minLength: 2, maxLength: 2 });
  const property = fc.property(fc.array(link, { maxLength: 40, size: 'max' }), (links) => {
    const network = networkOf(12, links);
    const scores = upTo(12).flatMap((a) =>
      upTo(a).flatMap((b) => {
        const shared = upTo(12).filter((n) => network.areLinked(n, a) && network.areLinked(n, b));
        if (network.areLinked(a, b) || shared.length < 2) return [];
        return scoreOf(
          shared.length,
          shared.reduce((sum, n) => sum + 1 / Math.log(network.degreeAt(n)), 0),
        );
      }),
    );
    const best = scores.toSorted((a, b) => b - a).slice(0, 5);
    expect(bySharedNeighbours(network, 5).map(({ score }) => score)).toEqual(
      best.map((score) => expect.closeTo(score, 9)),
    );
  });
  fc.assert(property, { seed: 1 });
});

test('more shared neighbours rank higher, and among as many, quieter ones', () => {
  expect(scoreOf(3, 0.3)).toBeGreaterThan(scoreOf(2, 2.8));
  expect(scoreOf(2, 2.8)).toBeGreaterThan(scoreOf(2, 0.3));
});

test('huge hubs still count as shared, for little', () => {
  const spokes = upTo(3000).flatMap((n) => [0, 1].map((hub) => [hub, n + 3]));
  const network = networkOf(3003, [...spokes, [2, 2000], [2, 2500]]);
  const pairs = bySharedNeighbours(network, 20);
  const scoreFor = (a: number, b: number) => pairs[endsOf(pairs).findIndex((ends) => `${ends}` === `${a},${b}`)].score;
  expect(endsOf(pairs)[0]).toEqual([0, 1]);
  expect(scoreFor(2000, 2500)).toBeCloseTo(scoreOf(3, 1 / Math.log(2) + 2 / Math.log(3000)));
  expect(pairs.at(-1).score).toBeCloseTo(scoreOf(2, 2 / Math.log(3000)));
});

test('close meanings are found on a map too large to compare in full', async () => {
  const noise = (seed: number) => [...createHash('sha512').update(`${seed}`).digest()].map((byte) => byte - 127.5);
  const unit = (values: number[]) => Float32Array.from(values, (value) => value / Math.hypot(...values));
  const vectors = new Map(upTo(1200).map((n) => [`${n}`, unit(noise(n))]));
  for (const [rank, n] of [10, 20, 30, 40].entries()) {
    const blur = noise(-n);
    vectors.set(`${n + 1000}`, unit(noise(n).map((value, index) => value + blur[index] * 0.1 * (rank + 1))));
  }
  const pairs = await byMeaning(networkOf(1200, [[10, 1010]]), vectors, 3);
  expect(endsOf(pairs)).toEqual([
    [20, 1020],
    [30, 1030],
    [40, 1040],
  ]);
});
