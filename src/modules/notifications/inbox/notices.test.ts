import { expect, test } from '@jest/globals';
import { type DomainEvent } from '../../../core/index.js';
import { recipientsOf, wordingOf } from './notices.js';

const byMe = (type: string, data: object, byAssistant = false) =>
  ({ type, data, userId: 'me', byAssistant }) as DomainEvent;

const instance = { orchestration: 'ship', orchestrationName: 'Ship', state: 'review', startedBy: 'me' };
const run = { flow: 'build', flowName: 'Build', startedBy: 'me' };
const branch = { branch: 'draft', name: 'Draft', openedBy: 'me' };

test.each([
  [
    'instance.waiting',
    { ...instance, title: 'Login' },
    '“Login” is waiting at review in “Ship”.',
    null,
    'orchestrations/ship',
  ],
  [
    'instance.stuck',
    { ...instance, title: null, reason: 'No way on' },
    '“Ship” is stuck at review.',
    'No way on',
    'orchestrations/ship',
  ],
  [
    'run.failed',
    { ...run, outcome: 'failed', message: 'Red', title: 'Login', orchestration: 'ship' },
    'A run of “Build” on “Login” failed.',
    'Red',
    'orchestrations/ship',
  ],
  [
    'run.failed',
    { ...run, outcome: 'error', message: null, title: null, orchestration: null },
    'A run of “Build” broke off.',
    null,
    'flows/build',
  ],
  [
    'branch.conflicted',
    { ...branch, conflicts: 2 },
    'The branch “Draft” cannot merge: it has 2 conflicts.',
    null,
    'knowledge/branches/draft',
  ],
])('%s is told even to the person whose call caused it', (type, data, line, detail, path) => {
  expect(recipientsOf(byMe(type, data))).toEqual(['me']);
  expect(wordingOf(byMe(type, data), 'me')).toEqual({ line, detail, path });
});

test('a merge is news only if someone else, or an assistant, made it', () => {
  const data = { ...branch, forcedConflicts: 1 };
  expect(recipientsOf(byMe('branch.merged', data))).toEqual([]);
  expect(recipientsOf(byMe('branch.merged', data, true))).toEqual(['me']);
  expect(wordingOf(byMe('branch.merged', data, true), 'me')).toMatchObject({
    line: 'Your assistant merged the branch “Draft”.',
    detail: 'The merge was forced past 1 conflict.',
  });
});

test('a long detail is cut, and stays storable', () => {
  const { detail } = wordingOf(byMe('run.failed', { ...run, message: `a${'😀'.repeat(5000)}` }), 'me');
  expect([detail.length, detail.isWellFormed()]).toEqual([1000, true]);
});
