import { expect, test } from '@jest/globals';
import { foldName, freeSlug, slugOf } from './area-names.js';

test.each([
  ['Back End', 'back  end'],
  ['Straße', 'STRASSE'],
  ['Caf\u00e9', 'CAFE\u0301'],
])('%s and %s are one name', (first, second) => {
  expect(foldName(first)).toBe(foldName(second));
});

test.each([
  ['Billing & Tax', 'billing-tax'],
  ['Überblick', 'uberblick'],
  ['部署 API', '部署-api'],
  ['🚀', 'area'],
])('the slug of %s is %s', (name, slug) => {
  expect(slugOf(name)).toBe(slug);
});

test('a taken slug gets the next free number', () => {
  expect(freeSlug('c', new Set(['c', 'c-2']))).toBe('c-3');
});
