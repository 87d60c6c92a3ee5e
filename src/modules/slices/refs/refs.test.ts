import { expect, test } from '@jest/globals';
import { firstCardKey, parseSliceName } from './refs.js';

test.each([
  ['default', 'DEF'],
  ['acme', 'ACME'],
  ['acme-labs', 'ACME'],
  ['x-ray', 'XRA'],
  ['37signals', 'SIG'],
  ['2026', 'CARD'],
  ['4x', 'CARD'],
])('the workspace %s starts with the key %s', (slug, key) => {
  expect(firstCardKey(slug)).toBe(key);
});

test('digits are an id, and a key with a number is a ref in any case', () => {
  expect(parseSliceName('42')).toEqual({ id: 42 });
  expect(parseSliceName('acme-42')).toEqual({ key: 'ACME', number: 42 });
});

test.each(['-1', '1.5', 'ACME', 'ACME-', 'A-1', 'TOOLONG-1', 'ACME-1x'])('%s names no card', (name) => {
  expect(parseSliceName(name)).toBeUndefined();
});
