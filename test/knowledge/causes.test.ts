import { beforeEach, describe, expect, test } from '@jest/globals';
import type { Client } from '../support/client.js';
import { eventually } from '../support/eventually.js';
import { keyOf, Knowledge } from '../support/knowledge.js';
import { useSharedServer } from '../support/server.js';
import { importText } from '../support/transfer.js';

const server = useSharedServer();
let client: Client;
let main: Knowledge;

async function changeOf(work: Promise<unknown>) {
  await work;
  return (await client.tool('list_changes', {})).changes[0].id as string;
}

const cannotUndo = (id: string) => client.refusal('undo_change', { id });

async function eventsOf(change: string) {
  const read = () => server.sql('SELECT type, data, seq FROM events WHERE change_id = $1 ORDER BY seq', [change]);
  await eventually(async () => expect((await read()).filter(({ seq }) => seq === null)).toEqual([]));
  return (await read()).map(({ type, data }) => [type, data]);
}

beforeEach(async () => {
  client = await (await server.team()).key();
  main = new Knowledge(client);
  for (const id of ['a', 'b']) await main.add(id);
});

describe('an undo collides', () => {
  test('with a link that would lose an end', async () => {
    const added = await changeOf(main.add('c'));
    await main.link('a', 'uses', 'c');
    expect(await cannotUndo(added)).toMatch(/"c" \(manual\/component\/c\) has links that were added since/);
    const unlinked = await changeOf(
      main.write('unlink', { id: 'a', relation: 'uses', dst_kind: 'component', dst_id: 'c' }),
    );
    await main.write('delete_node', { id: 'c' });
    expect(await cannotUndo(unlinked)).toMatch(
      /"c" \(manual\/component\/c\) was deleted since, so a link to it cannot come back/,
    );
  });

  test.each(['main', 'a branch'])('with a cycle, on %s', async (where) => {
    await main.add('c');
    await main.link('a', 'contains', 'b');
    const kb = where === 'main' ? main : await main.open();
    const moved = await changeOf(kb.link('c', 'contains', 'b'));
    await kb.link('b', 'contains', 'a');
    expect(await cannotUndo(moved)).toMatch(/"b" \(manual\/component\/b\) would contain itself/);
  });

  test('with work in the branch, and with nodes of the source, that it would remove', async () => {
    const opened = await changeOf(client.tool('kb_branch', { action: 'open', name: 'side' }));
    await new Knowledge(client, 'side').add('c');
    expect(await cannotUndo(opened)).toMatch(/has work in it that was added since/);
    const saved = await changeOf(client.rest('POST', '/knowledge/sources', { id: 'wiki' }));
    await main.add('c', {}, { source: 'wiki' });
    expect(await cannotUndo(saved)).toMatch(/would be left without its type or its source/);
    expect(await main.refusal('delete_node', { id: 'c' })).toMatch(/Another source has it: wiki\/component\/c/);
  });
});

test('an import says why it left each link out', async () => {
  const entities = ['A', 'B', 'C'].map((name) => ({ type: 'entity', name, entityType: 'person', observations: [] }));
  const pairs = ['AB', 'BA', 'CB', 'CC'];
  const relations = pairs.map(([from, to]) => ({ type: 'relation', from, to, relationType: 'contains' }));
  const file = [...entities, ...relations].map((line) => JSON.stringify(line)).join('\n');
  const reasons = async () =>
    (await importText(client, 'memory.jsonl', file)).remarks.map(({ text }) => text.split('left out: ')[1]);
  expect(await reasons()).toEqual([
    'it would close a cycle.',
    'a node has one parent, and this one is in memory/entity/A.',
    'a node cannot link to itself.',
  ]);
  const link = { dst_source: 'memory', dst_kind: 'entity', dst_id: 'B', relation: 'contains' };
  await main.write('unlink', { source: 'memory', kind: 'entity', id: 'A', ...link });
  expect(await reasons()).toContain('it was removed here after it was imported.');
});

test('edits and undos emit their events', async () => {
  const onMain = (...keys: string[]) => ({ branch: 'main', keys });
  const [c, task] = [keyOf('c'), keyOf('t', 'feature')];
  expect(await eventsOf(await changeOf(main.add('c')))).toEqual([['node.saved', { ...onMain(c), title: 'c' }]]);
  expect(await eventsOf(await changeOf(main.link('a', 'uses', 'c')))).toEqual([
    ['node.linked', { ...onMain(keyOf('a'), c), relation: 'uses' }],
  ]);
  expect(await eventsOf(await changeOf(main.write('delete_node', { id: 'c' })))).toEqual([
    ['node.deleted', { ...onMain(c), title: 'c' }],
  ]);
  await main.add('t', {}, { kind: 'feature' });
  const moved = await changeOf(main.write('set_state', { kind: 'feature', id: 't', state: 'In progress' }));
  const about = { ...onMain(task), title: 't' };
  expect(await eventsOf(moved)).toEqual([['node.moved', { ...about, from: 'planned', to: 'in-progress' }]]);
  expect(await eventsOf(await changeOf(client.tool('undo_change', { id: moved })))).toEqual([
    ['node.reverted', onMain(task)],
    ['node.moved', { ...about, from: 'in-progress', to: 'planned' }],
  ]);
});

test('a commit that is recorded again keeps its message, unless another is sent', async () => {
  const { branch } = await main.open();
  const record = async (message?: string) =>
    (await client.rest('POST', `/knowledge/branches/${branch}/commits`, { commit: 'abc', message })).commits;
  await record('First');
  expect(await record()).toMatchObject([{ message: 'First' }]);
  expect(await record('Second')).toMatchObject([{ message: 'Second' }]);
});
