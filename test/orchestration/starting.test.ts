import { expect, test } from '@jest/globals';
import { CardWork } from '../support/card-work.js';
import { useSharedServer } from '../support/server.js';

const work = new CardWork(useSharedServer());

const pathOf = (id: string) => `/knowledge/nodes/manual/feature/${id}`;
const addFeature = (id: string) => work.admin.rest('PUT', pathOf(id), { title: id });
const move = (id: string, state: string) => work.admin.rest('PUT', `${pathOf(id)}/state`, { state });
const stateOf = async (id: string) => (await work.admin.rest('GET', pathOf(id))).state;
const refusal = (id: string, more = {}) => work.bot.refusal('kb_orchestrate', { action: 'start', id, ...more });

async function finishing() {
  await addFeature('login');
  const { id } = await work.worker.newMachine({
    states: [
      { id: 'build', flow: 'build' },
      { id: 'Finished', final: true, merge_branch: true },
    ],
    transitions: [{ state: 'build', on: 'ok', to: 'Finished' }],
  });
  const { branch } = await work.worker.start(id, { subject: 'manual/feature/login' });
  return { id, branch };
}

test('finished features are skipped, as the preview says', async () => {
  await addFeature('login');
  await addFeature('logout');
  for (const state of ['in-progress', 'done']) await move('logout', state);
  const { instances } = await work.worker.orchestrate('start', { id: 'delivery' });
  expect(instances.map(({ subject }) => subject)).toEqual(['manual/feature/login']);

  await addFeature('search');
  expect(await work.worker.orchestrate('preview', { id: 'delivery' })).toEqual({
    subjects: [{ key: 'manual/feature/search', title: 'search', state: await stateOf('search') }],
    finished: 1,
  });
});

test('an instance is refused unless it has the work item that each of its flows needs', async () => {
  const card = await work.newCard();
  const { id } = await work.worker.newMachine({
    states: [{ id: 'ask' }, { id: 'build', flow: 'build' }, { id: 'done', final: true, merge_branch: true }],
    transitions: [
      { state: 'ask', on: 'go', to: 'build' },
      { state: 'build', on: 'ok', to: 'done' },
    ],
  });
  expect(await refusal(id)).toMatch(/flow build.*needs a feature.*`subject`/);
  expect(await refusal(id, { subject: card.ref })).toMatch(/needs a feature.*is a slice/);
  await work.edit(card, { status: 'dropped' });
  expect(await refusal('card-delivery', { subject: card.ref })).toContain('is dropped');
  expect((await work.admin.rest('GET', '/knowledge/branches')).branches).toEqual([]);
});

test('a final state that merges finishes the work, whatever its name', async () => {
  const { id, branch } = await finishing();
  expect((await work.worker.work(id)).after.status).toBe('done');
  expect([await stateOf('login'), await work.branchStatus(branch)]).toEqual(['done', 'merged']);
});

test('where people decide, it waits for one to finish the work', async () => {
  const { id, branch } = await finishing();
  await work.admin.rest('PATCH', '/workspace', { peopleDecide: true });
  expect((await work.worker.work(id)).after).toMatchObject({
    status: 'waiting',
    reason: expect.stringContaining('a person'),
  });
  await move('login', 'done');
  expect([(await work.worker.instance(id)).status, await work.branchStatus(branch)]).toEqual(['done', 'merged']);
});

test("a feature's unclear design waits for a person's answer, which the next brief has", async () => {
  await addFeature('login');
  const { id } = await work.worker.start('delivery');
  const { after } = await work.worker.work('delivery', { outcome: 'failed', message: 'Passwords or links?' });
  expect(after.status).toBe('waiting');
  await work.admin.rest('POST', `/instances/${id}/signals`, { signal: 'answered', message: 'Links.' });
  expect((await work.worker.orchestrate('next')).prompt).toMatch(/Passwords or links\?[^]*> Links\./);
});
