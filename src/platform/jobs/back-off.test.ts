import { expect, test } from '@jest/globals';
import { MAX_ATTEMPTS, secondsBeforeRetry } from './back-off.js';

test('waits grow fourfold up to six hours, and chance adds at most a fifth', () => {
  const waits = Array.from({ length: MAX_ATTEMPTS - 1 }, (_, index) => secondsBeforeRetry(index + 1, 0));
  expect(waits).toEqual([5, 20, 80, 320, 1280, 5120, 20_480, 21_600, 21_600]);
  expect(secondsBeforeRetry(1, 1)).toBe(6);
});
