import { expect, test } from '@jest/globals';
import { dropOnStage } from './stage-rules';

const card = { ref: 'A-1', stage: 'needs_done_when', status: 'open', verifiedAt: null } as const;

test('a drop decides the status where that is possible', () => {
  expect(dropOnStage(card, 'dropped')).toEqual({ status: 'dropped' });
  expect(dropOnStage({ ...card, verifiedAt: '2026-01-01' }, 'shipped')).toEqual({ status: 'shipped' });
  expect(dropOnStage({ ...card, stage: 'dropped', status: 'dropped' }, 'executing')).toEqual({ status: 'open' });
});

test.each([
  ['shipped', 'needs evidence'],
  ['ready_to_ship', 'needs a done-when'],
  ['needs_design', 'already has a spec'],
] as const)('a drop on %s is explained', (stage, words) => {
  expect(dropOnStage(card, stage)).toEqual({ reason: expect.stringContaining(words) });
});
