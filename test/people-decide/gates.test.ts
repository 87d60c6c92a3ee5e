import { beforeEach, describe, expect, test } from '@jest/globals';
import type { Client } from '../support/client.js';
import { eventually } from '../support/eventually.js';
import { Knowledge } from '../support/knowledge.js';
import { Worker } from '../support/orchestration.js';
import { useSharedServer } from '../support/server.js';
import { importRefusal } from '../support/transfer.js';
import { newCard, newFeature, newProposal, nodePath } from './scene.js';

const server = useSharedServer();
let person: Client;
let assistant: Client & { keyId: string };

const setPeopleDecide = (peopleDecide: boolean) => person.rest('PATCH', '/workspace', { peopleDecide });
const lastChange = async (item: string) => (await person.rest('GET', `/changes?item=${item}&limit=1`)).changes[0].id;
const stateOf = async (key: string) => (await person.rest('GET', nodePath(key))).state;

async function refusal(method: string, route: string, body?: object) {
  const reply = await assistant.request(method, route, body);
  expect(reply.status).toBe(403);
  return reply.body.detail;
}

beforeEach(async () => {
  const team = await server.team();
  [person, assistant] = [team.admin, await team.key()];
  await setPeopleDecide(true);
});

describe('main', () => {
  test('refuses an assistant’s knowledge over each transport, and names the way out', async () => {
    const { key } = await newProposal(person, assistant);
    const wayOut = /only a person may change manual\/component\/.* on main\. Write in a branch/;
    expect(await refusal('PATCH', nodePath(key), { title: 'Mine' })).toMatch(wayOut);
    expect(await refusal('DELETE', nodePath(key))).toMatch(wayOut);
    expect(await new Knowledge(assistant).refusal('add_node', { id: 'new' })).toMatch(wayOut);
    const { errors } = await assistant.graphql('mutation { saveNode(kind: "component", id: "new") { key } }');
    expect(errors[0].message).toMatch(wayOut);
  });

  test('takes an assistant’s work items and the links between them, short of finishing or deleting one', async () => {
    const work = new Knowledge(assistant);
    for (const id of ['epic', 'part']) await work.add(id, {}, { kind: 'feature' });
    const contain = { kind: 'feature', id: 'epic', relation: 'contains', dst_kind: 'feature', dst_id: 'part' };
    await work.write('link', contain);
    const part = { kind: 'feature', id: 'part' };
    await work.write('set_state', { ...part, state: 'in-progress' });
    expect(await work.refusal('set_state', { ...part, state: 'done' })).toMatch(/only a person may finish.*Ask one/);
    expect(await refusal('DELETE', nodePath('manual/feature/part'))).toMatch(/only a person may delete a work item/);

    const persons = new Knowledge(person);
    await persons.add('shelf', {}, { kind: 'folder' });
    await persons.write('link', { ...contain, kind: 'folder', id: 'shelf' });
    expect(await work.refusal('link', contain)).toMatch(/change manual\/folder\/shelf on main/);
    await persons.write('set_state', { ...part, state: 'done' });
    expect(await work.write('update', { ...part, title: 'Renamed' })).toMatchObject({ state: 'done' });
  });

  test('refuses an assistant’s types, personas, flows and orchestrations', async () => {
    const states = ['planned', 'done', 'in-progress'];
    expect(await refusal('POST', '/knowledge/types', { id: 'feature', states })).toMatch(/a type\. .*ask a person/);
    await refusal('DELETE', '/knowledge/types/guideline');
    await refusal('DELETE', '/knowledge/personas/product');
    expect(await refusal('POST', '/flows', { id: 'build', kind: 'act' })).toMatch(/a flow\. Ask one/);
    await refusal('DELETE', '/flows/build');
    await refusal('POST', '/orchestrations', { id: 'delivery', states: [{ id: 'done', final: true }] });
    await refusal('DELETE', '/orchestrations/delivery');
  });

  test.each([false, true])('refuses an assistant’s import of knowledge (dry run: %s)', async (dryRun) => {
    const memory = JSON.stringify({ type: 'entity', name: 'Ada', entityType: 'component', observations: ['Counts'] });
    expect(await importRefusal(assistant, 'memory.jsonl', memory, { dryRun })).toMatch(/only a person may/);
  });

  test('an assistant’s undo leaves main alone, and can take back the rest', async () => {
    await setPeopleDecide(false);
    const [since, feature] = [new Date(0).toISOString(), await newFeature(person)];
    const { key } = await assistant.rest('PUT', nodePath('manual/component/early'), { title: 'Early' });
    await assistant.rest('POST', '/knowledge/personas', { id: 'reader', description: 'Reads' });
    await new Worker(assistant).newFlow();
    await setPeopleDecide(true);
    await feature.finish();
    await feature.reopen();
    expect(await refusal('POST', '/changes/undo', { id: await lastChange(feature.key) })).toMatch(/finish a work item/);
    expect(await refusal('POST', '/changes/undo', { id: await lastChange(key) })).toMatch(/on main/);

    await assistant.rest('POST', '/knowledge/branches', { name: 'Spare' });
    const outcome = await assistant.rest('POST', '/changes/undo', { key: assistant.keyId, since, skipConflicts: true });
    expect([outcome.undone, outcome.items, outcome.stays.length]).toEqual([1, ['branch:spare'], 3]);
  });
});

describe.each([
  ['card', newCard],
  ['feature', newFeature],
])('a branch that waits for a %s', (_kind, newItem) => {
  test('merges as it stood when a person finished that, and once changed is a person’s to merge', async () => {
    const item = await newItem(person);
    const [kept, changed] = [
      await newProposal(person, assistant, item.key),
      await newProposal(person, assistant, item.key),
    ];
    await item.finish();
    await assistant.rest('POST', `${kept.path}/merge`, {});
    expect(await kept.titleOnMain()).toBe('Proposed');

    await changed.write('Slipped in');
    expect(await refusal('POST', `${changed.path}/merge`, {})).toMatch(/changed since a person finished .* Ask one/);
    expect(await changed.titleOnMain()).toBe('On main');
    await person.rest('POST', `${changed.path}/merge`, {});
    expect(await changed.titleOnMain()).toBe('Slipped in');
  });

  test('is approved only by a person’s finishing, each time anew', async () => {
    const item = await newItem(person);
    const branch = await newProposal(person, assistant, item.key);
    await setPeopleDecide(false);
    await item.finish(assistant);
    await setPeopleDecide(true);
    expect(await refusal('POST', `${branch.path}/merge`, {})).toMatch(/no person has finished/);
    for (const title of ['First', 'Second']) {
      await item.reopen();
      await branch.write(title);
      await item.finish();
    }
    await branch.write('First');
    await refusal('POST', `${branch.path}/merge`, {});
    await branch.write('Second');
    await assistant.rest('POST', `${branch.path}/merge`, {});
  });
});

describe('an assistant cannot merge', () => {
  test('without a work item, or on one that was finished before', async () => {
    const [shipped, open] = [await newCard(person), await newCard(person)];
    await shipped.finish();
    const [free, late] = [await newProposal(person, assistant), await newProposal(person, assistant, shipped.key)];
    expect(await refusal('POST', `${free.path}/merge`, {})).toMatch(/has no work item/);
    expect(await refusal('POST', `${late.path}/merge`, {})).toMatch(/no person has finished/);
    await assistant.rest('PATCH', late.path, { workItem: open.key });
    for (const workItem of [null, shipped.key])
      expect(await refusal('PATCH', late.path, { workItem })).toMatch(/Name unfinished work/);
  });

  test('what it resolved after the work was finished', async () => {
    const card = await newCard(person);
    const branch = await newProposal(person, assistant, card.key);
    await person.rest('PATCH', nodePath(branch.key), { title: 'Corrected' });
    await card.finish();
    const [{ id: conflict }] = (await assistant.rest('GET', `${branch.path}/diff`)).conflicts;
    await assistant.rest('POST', `${branch.path}/resolutions`, { conflict, take: 'branch' });
    expect(await refusal('POST', `${branch.path}/merge`, {})).toMatch(/has changed since/);
  });

  test('what a person abandoned, or took back out of main', async () => {
    const card = await newCard(person);
    const [abandoned, undone] = [
      await newProposal(person, assistant, card.key),
      await newProposal(person, assistant, card.key),
    ];
    await card.finish();
    await person.rest('POST', `${abandoned.path}/abandon`, {});
    await assistant.rest('POST', `${abandoned.path}/reopen`, {});
    await assistant.rest('POST', `${undone.path}/merge`, {});
    await person.rest('POST', '/changes/undo', { id: await lastChange(`branch:${undone.id}`) });
    for (const { path } of [abandoned, undone])
      expect(await refusal('POST', `${path}/merge`, {})).toMatch(/no person has finished/);
  });
});

describe('runs and instances', () => {
  const MERGING = [{ id: 'done', final: true, merge_branch: true }];
  const statusOf = async (id: string) => (await person.rest('GET', `/instances/${id}`)).status;

  test('a run that has no branch gets one, also if it began before the setting', async () => {
    const [flow, worker] = [await new Worker(person).newFlow(), new Worker(assistant)];
    await setPeopleDecide(false);
    const early = await worker.flow('brief', { id: flow });
    await setPeopleDecide(true);
    const late = await worker.flow('brief', { id: flow, branch: 'main' });
    expect([early.branch, late.prompt]).toEqual(['main', expect.stringContaining(`the branch ${late.branch}`)]);
    for (const { run } of [early, late])
      expect((await new Knowledge(assistant).add('found', {}, { run })).branch).not.toBe('main');
  });

  test('an assistant’s run leaves its work item unfinished, and its merge waits for a person to finish that', async () => {
    const [feature, owner] = [await newFeature(person), new Worker(person)];
    const states = [
      { id: 'build', flow: await owner.newFlow({ work_item: { kind: 'feature', on_finish: 'done' } }) },
      ...MERGING,
    ];
    const { id } = await owner.newMachine({ states, transitions: [{ state: 'build', on: 'ok', to: 'done' }] });
    const branch = await newProposal(person, assistant, feature.key);
    await new Worker(assistant).start(id, { subject: feature.key });
    const { after } = await new Worker(assistant).work(id);
    expect([await statusOf(after.id), await stateOf(feature.key)]).toEqual(['waiting', 'in-progress']);
    await feature.finish();
    expect([await statusOf(after.id), await branch.titleOnMain()]).toEqual(['done', 'Proposed']);
  });

  test('a merge that waited in a person’s name takes only what was approved, under the present setting', async () => {
    await setPeopleDecide(false);
    const [subject, gate, owner] = [await newCard(person), await newCard(person), new Worker(person)];
    const branch = await newProposal(person, assistant, gate.key);
    const { id } = await owner.newMachine({ states: MERGING, transitions: [] });
    const instance = await owner.start(id, { subject: subject.key, branch: branch.id });
    await setPeopleDecide(true);
    await gate.finish();
    await branch.write('Slipped in');
    await subject.finish();
    await eventually(async () => expect(await statusOf(instance.id)).not.toBe('waiting'));
    expect([await statusOf(instance.id), await branch.titleOnMain()]).toEqual(['stuck', 'On main']);
  });

  test('the lapse of a person’s run finishes nothing', async () => {
    const [feature, owner] = [await newFeature(person), new Worker(person)];
    const id = await owner.newFlow({ work_item: { kind: 'feature', on_fail: 'done' } });
    const { run } = await owner.flow('brief', { id, work_item: feature.key });
    await server.sql(`UPDATE runs SET expires_at = now() - interval '1 second' WHERE id = $1`, [run]);
    expect((await owner.flow('get', { id: run })).status).toBe('error');
    expect(await stateOf(feature.key)).toBe('in-progress');
  });
});
