import { expect, test } from '@jest/globals';
import { MAX_BOARD_NESTING } from '../limits.js';
import type { TreeMember } from '../structure/hierarchy.js';
import { requireValidFiling } from './filing.js';

const CAUSE = {
  errorForUnrooted: (ids: string[]) => new Error(ids.join()),
  whenTooDeep: 'Move it.',
  quotaPlace: 'here',
};

const chainOf = (length: number): TreeMember[] =>
  Array.from({ length }, (_, n) => ({ id: `${n}`, parentId: n > 0 ? `${n - 1}` : null }));

test('maps nest up to the limit', () => {
  expect(() => requireValidFiling(chainOf(MAX_BOARD_NESTING), null, CAUSE)).not.toThrow();
  expect(() => requireValidFiling(chainOf(MAX_BOARD_NESTING + 1), null, CAUSE)).toThrow('deep at most. Move it.');
});

test('a person may own as many maps as the quota', () => {
  expect(() => requireValidFiling(chainOf(2), 2, CAUSE)).not.toThrow();
  expect(() => requireValidFiling(chainOf(3), 2, CAUSE)).toThrow('may own 2 maps here');
});

test('the maps in and under a cycle are named', () => {
  const maps = Object.entries({ a: 'b', b: 'a', c: 'b', d: null }).map(([id, parentId]) => ({ id, parentId }));
  expect(() => requireValidFiling(maps, null, CAUSE)).toThrow(/^a,b,c$/);
});
