import { expect, test } from '@jest/globals';
import { dropOnStage } from './stage-rules';

const shipObstacles = [{ text: 'The check "ci" failed.' }];
const card = { ref: 'A-1', stage: 'executing', status: 'open', shipObstacles } as const;

test('a drop decides the status where that is possible', () => {
  expect(dropOnStage(card, 'dropped')).toEqual({ status: 'dropped' });
  expect(dropOnStage({ ...card, shipObstacles: [] }, 'shipped')).toEqual({ status: 'shipped' });
  expect(dropOnStage({ ...card, stage: 'dropped', status: 'dropped' }, 'executing')).toEqual({ status: 'open' });
});

test.each([
  ['executing', 'shipped', 'The check "ci" failed.'],
  ['executing', 'ready_to_ship', 'The check "ci" failed.'],
  ['needs_done_when', 'ready_to_ship', 'needs a done-when'],
  ['executing', 'needs_design', 'already has a spec'],
  ['ready_to_ship', 'executing', 'send it back'],
] as const)('a drop from %s on %s is explained', (stage, target, words) => {
  expect(dropOnStage({ ...card, stage }, target)).toEqual({ reason: expect.stringContaining(words) });
});
