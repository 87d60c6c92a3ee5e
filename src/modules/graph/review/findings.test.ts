import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { areWithin } from '../../../shared/layout/index.js';
import { findOverlaps } from './overlaps.js';
import { sketch } from './sketch.js';
import { findStranded } from './stranded.js';

const blockAt = (id: string, x: number, y = 0) => ({ id, title: id, level: 0, x, y, width: 64, height: 36 });
const pile = (amount: number) => Array.from({ length: amount }, (_, n) => blockAt(`b${n}`, 0));

test('the sweep finds each overlap once', () => {
  const [place, length] = [fc.integer({ min: -1500, max: 1500 }), fc.integer({ min: 1, max: 1600 })];
  const frames = fc.array(fc.record({ x: place, y: place, width: length, height: length }), {
    maxLength: 30,
    size: 'max',
  });
  const property = fc.property(frames, (all) => {
    const nameOf = (pair) => String(pair.map((frame) => all.indexOf(frame)).toSorted());
    const expected = all.flatMap((a, n) =>
      all.slice(0, n).flatMap((b) => (areWithin(0, a, b) ? [nameOf([a, b])] : [])),
    );
    expect(findOverlaps(all, Infinity).map(nameOf).toSorted()).toEqual(expected.toSorted());
  });
  fc.assert(property, { seed: 1 });
});

test('blocks that only touch do not overlap, and a pile stops at the limit', () => {
  expect(findOverlaps([blockAt('a', 0), blockAt('b', 64), blockAt('c', 0, 36)], 10)).toEqual([]);
  expect(findOverlaps(pile(2000), 10)).toHaveLength(10);
});

test('a block is not stranded where the layout itself leaves it far away', () => {
  const blocks = [blockAt('a', 0), blockAt('b', 100), blockAt('far', 2000)];
  expect(findStranded({ blocks, arranged: () => blocks.with(2, blockAt('far', 200)) })).toEqual([blocks[2]]);
  expect(findStranded({ blocks, arranged: () => blocks })).toEqual([]);
});

test('a sketch puts numbers where blocks sit, and loses none in a pile', () => {
  expect(
    sketch([blockAt('a', 0), blockAt('b', 120, 64)])
      .split('\n')
      .slice(1, 4),
  ).toEqual(['  1', '', '           2']);
  const [heading, ...rest] = sketch(pile(120)).split('\n');
  expect(heading).toMatch(/99 .* 120 blocks/);
  expect(
    rest
      .filter((line) => !line.includes('"'))
      .join(' ')
      .match(/\d+/g),
  ).toHaveLength(99);
});
