import { expect, test } from '@jest/globals';
import { tokensOf } from './token-cost.js';

test('a reported count is taken, as a whole number', () => {
  expect([20, 1.5].map((reported) => tokensOf(reported, 'text'))).toEqual([20, 2]);
});

test.each([undefined, 0, -9, 1e15, NaN])('a count of %s gives way to an estimate', (reported) => {
  expect(tokensOf(reported, 'x'.repeat(398))).toBe(100);
});
