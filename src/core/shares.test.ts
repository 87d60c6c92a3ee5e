import { setImmediate as tick } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { atMost, halfOfWhatIsLeft, Shares } from './shares.js';

test('owners who never let go leave places for a newcomer', async () => {
  const shares = new Shares(halfOfWhatIsLeft(12));
  const held = { a: 0, b: 0, c: 0, d: 0 };
  for (const owner of Object.keys(held)) {
    for (let n = 0; n < 20; n++) void shares.run(owner, () => new Promise(() => held[owner]++));
  }
  await tick();
  expect(held).toEqual({ a: 6, b: 3, c: 2, d: 1 });
});

test('owners take turns at a place that comes free', async () => {
  const shares = new Shares((_held, heldByAll) => heldByAll < 1);
  const order = [];
  await Promise.all([...'aaabbc'].map((owner) => shares.run(owner, async () => order.push(owner))));
  expect(order.join('')).toBe('abcaba');
});

test('work that fails gives its place back', async () => {
  const shares = new Shares(atMost(1));
  await expect(shares.run('a', () => Promise.reject(new Error('Failed')))).rejects.toThrow('Failed');
  expect(await shares.run('a', async () => 'ran')).toBe('ran');
});
