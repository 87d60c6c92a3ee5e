import { beforeEach, describe, expect, test } from '@jest/globals';
import type { Client } from './support/client.js';
import { eventually } from './support/eventually.js';
import { useSharedServer } from './support/server.js';
import type { Team } from './support/team.js';
import { countsOf, exported, importText } from './support/transfer.js';

const server = useSharedServer();
let team: Team;
let admin: Client;

beforeEach(async () => {
  team = await server.team();
  admin = team.admin;
});

const create = (title: string, more = {}) => admin.rest('POST', '/slices', { title, ...more });
const edit = ({ id }, fields: object) => admin.rest('PATCH', `/slices/${id}`, fields);
const list = async (client = admin) => (await client.rest('GET', '/slices')).slices;
const priorities = async (client = admin) => (await list(client)).map(({ priority }) => priority);
const activityOf = async ({ id }) =>
  (await admin.rest('GET', `/slices/${id}/activity`)).activity.map(({ body }) => body);
const latestChange = async () => (await admin.rest('GET', '/changes')).changes[0];
const undo = (id: string) => admin.rest('POST', '/changes/undo', { id });
const remarksOf = ({ remarks }) => remarks.map(({ text }) => text);

describe('is set, shown and filtered by', () => {
  test('on REST', async () => {
    const [plain, urgent] = [await create('Plain'), await create('Fire', { priority: 'urgent' })];
    expect([plain.priority, urgent.priority]).toEqual(['normal', 'urgent']);
    expect(await edit(plain, { priority: 'low' })).toMatchObject({ priority: 'low', version: 2 });
    expect(await edit(plain, { priority: 'low', title: null })).toMatchObject({ priority: 'low', version: 2 });
    await create('Ash', { priority: 'low' });
    expect(await admin.rest('GET', '/slices?priority=low&limit=1')).toMatchObject({
      slices: [{ id: plain.id }],
      total: 2,
    });
  });

  test('on MCP, which leaves out normal', async () => {
    const row = await admin.tool('create_slice', { title: 'Fire', priority: 'high', spec: 'Priority: low' });
    expect(row.priority).toBe('high');
    expect(await admin.text('get_slice', { slice: row.ref })).toMatch(/\nPriority: high\n[^]*\nPriority\\: low/);
    expect((await admin.tool('get_project_state')).inbox.recent).toMatchObject([{ priority: 'high' }]);
    expect((await admin.tool('list_slices', { priority: 'high' })).slices).toEqual([row]);

    expect(await admin.tool('update_slice', { slice_id: row.id, priority: 'normal' })).not.toHaveProperty('priority');
    expect(await admin.text('get_slice', { slice: row.ref })).not.toContain('Priority:');
    expect((await admin.tool('list_slices', { priority: 'high' })).total).toBe(0);
  });

  test('on GraphQL', async () => {
    const { createSlice } = await admin.data('mutation { createSlice(title: "Fire", priority: low) { id priority } }');
    expect(createSlice.priority).toBe('low');
    await admin.data(`mutation { updateSlice(id: "${createSlice.id}", priority: urgent) { id } }`);
    await create('Plain');
    const { slices } = await admin.data('{ slices(priority: urgent) { slices { title priority } } }');
    expect(slices.slices).toEqual([{ title: 'Fire', priority: 'urgent' }]);
  });
});

test.each(['asap', 1, ['high']])('%j is refused on every transport', async (priority) => {
  const { id } = await create('Fire');
  const replies = [
    await admin.request('POST', '/slices', { title: 'New', priority }),
    await admin.request('PATCH', `/slices/${id}`, { priority }),
  ];
  for (const { status, body } of replies)
    expect([status, body.detail]).toEqual([400, expect.stringContaining('urgent')]);
  expect((await admin.request('GET', '/slices?priority=asap')).status).toBe(400);
  expect(await admin.refusal('update_slice', { slice_id: id, priority })).toMatch(/priority.*urgent/);
  const query = 'mutation ($priority: SlicePriority) { createSlice(title: "New", priority: $priority) { id } }';
  expect(JSON.stringify(await admin.graphql(query, { priority }))).toContain('SlicePriority');
  expect(await priorities()).toEqual(['normal']);
});

test('a repeated creation sets it only if it is given', async () => {
  await create('Nightly', { externalKey: 'n', priority: 'high' });
  expect((await create('Nightly', { externalKey: 'n' })).priority).toBe('high');
  expect((await create('Nightly', { externalKey: 'n', priority: 'low' })).priority).toBe('low');
});

test('claims go by priority, then by area and rank', async () => {
  const [first, second] = [
    await admin.tool('create_area', { name: 'A' }),
    await admin.tool('create_area', { name: 'B' }),
  ];
  const cards: [string, string, number?][] = [
    ['7', 'low', first.id],
    ['6', 'normal'],
    ['5', 'normal', first.id],
    ['3', 'high', second.id],
    ['4', 'high', second.id],
    ['2', 'high', first.id],
    ['1', 'urgent'],
  ];
  for (const [title, priority, areaId] of cards) await create(title, { priority, areaId, spec: 'S', doneWhen: 'D' });
  await create('Not ready', { priority: 'urgent', areaId: first.id });
  const claim = async (input = {}) => (await admin.tool('claim_slice', input)).slice.title;
  expect(await claim({ area_id: second.id })).toBe('3');
  for (const title of ['1', '2', '4', '5', '6', '7']) expect(await claim()).toBe(title);
});

test('a change joins activity, history and events, and is undone', async () => {
  const card = await create('Fire', { priority: 'high' });
  await edit(card, { priority: 'urgent' });
  const change = await latestChange();
  expect(change.summary).toBe('Changed the priority of the card "Fire".');
  await undo(change.id);
  expect(await priorities()).toEqual(['high']);
  expect(await activityOf(card)).toEqual([
    'Created without an area. Set the priority to high.',
    'Set the priority to urgent.',
    'Undid a change to the priority.',
  ]);
  await eventually(async () => {
    const { events } = await admin.rest('GET', '/events');
    const updates = events.filter(({ type }) => type === 'slice.updated');
    expect(updates.map(({ data }) => data.fields)).toEqual([['priority'], ['priority']]);
  });
});

describe('in files', () => {
  test.each(['csv', 'json'])('it survives an export as %s', async (format) => {
    for (const priority of ['urgent', 'normal', 'low']) await create(priority, { priority });
    const file = (await exported(admin, `/exports/cards?format=${format}`))[`cards.${format}`];
    const other = (await server.team()).admin;
    expect((await importText(other, `cards.${format}`, file)).remarks).toEqual([]);
    expect(await priorities(other)).toEqual(['urgent', 'normal', 'low']);
    expect(await other.rest('GET', `/slices/${(await list(other))[0].id}`)).toMatchObject({ constraints: '' });
    expect(countsOf(await importText(admin, `cards.${format}`, file)).card).toEqual({ unchanged: 3 });
  });

  test('a second import changes it, unless it was edited here, and can be undone', async () => {
    await importText(admin, 'tasks.csv', 'ID,Title,Priority\n1,A,High\n2,B,High\n3,C,High');
    const [a, b] = await list();
    await edit(b, { priority: 'urgent' });
    const report = await importText(admin, 'tasks.csv', 'ID,Title,Priority\n1,A,Low\n2,B,Low\n3,C,');
    expect(remarksOf(report)).toEqual([`${b.ref} keeps its priority, as edited here.`]);
    expect(await priorities()).toEqual(['low', 'urgent', 'normal']);
    expect(await activityOf(a)).toContain('Changed the priority by an import from "tasks.csv".');
    await undo(report.change);
    await importText(admin, 'tasks.csv', 'ID,Title\n1,A\n2,B\n3,C');
    expect(await priorities()).toEqual(['high', 'urgent', 'high']);
  });

  test.each([
    ['jira.csv', 'Summary,Issue key,Priority\nA,J-1,Highest', 'urgent', 'Highest'],
    ['jira.csv', 'Summary,Issue key,Priority\nA,J-1,Minor', 'low', 'Minor'],
    ['linear.csv', 'ID,Team,Title,Canceled,Priority\nL-1,T,A,,No priority', 'normal', 'No priority'],
    ['issues.jsonl', '{"id":"b-1","title":"A","issue_type":"task","priority":0}', 'urgent', '0'],
    ['issues.jsonl', '{"id":"b-1","title":"A","issue_type":"task","priority":4}', 'low', '4'],
    ['list.json', '[{"title":"A","priority":{"name":"P1"}}]', 'high', 'P1'],
  ])("a tracker's own word is read, and kept as text (%s, %#)", async (name, content, priority, word) => {
    expect((await importText(admin, name, content)).remarks).toEqual([]);
    const card = await admin.rest('GET', `/slices/${(await list())[0].id}`);
    expect(card).toMatchObject({ priority, constraints: expect.stringContaining(`- Priority: ${word}`) });
  });

  // Release 0.1.0 wrote these lines. In another order or spelling, an unchanged file would rewrite the cards that it imported.
  test.each([
    ['tasks.csv', 'Title,Size,PRIORITY,Effort\nA,3,Medium,2', '- Effort: 2\n- PRIORITY: Medium\n- Size: 3'],
    ['list.json', '[{"title":"A","size":3,"priority":"Medium"}]', '- Priority: Medium\n- Size: 3'],
    [
      'issues.jsonl',
      '{"id":"b-1","title":"A","issue_type":"task","priority":2,"status":"in_progress"}',
      '- Issue type: task\n- Priority: 2\n- Status: in_progress',
    ],
  ])('the text stands in its place among the other imported fields (%s)', async (name, content, fields) => {
    await importText(admin, name, content);
    const card = await admin.rest('GET', `/slices/${(await list())[0].id}`);
    expect(card.constraints).toBe(`Imported fields:\n\n${fields}`);
  });

  test('a value that is not understood is remarked on once, and kept as text', async () => {
    const report = await importText(admin, 'tasks.csv', 'Title,Priority\nA,1\nB,1');
    expect(remarksOf(report)).toEqual(['The priority "1" is not understood, and is kept as text.']);
    const card = await admin.rest('GET', `/slices/${(await list())[1].id}`);
    expect(card).toMatchObject({ priority: 'normal', constraints: 'Imported fields:\n\n- Priority: 1' });
  });
});
