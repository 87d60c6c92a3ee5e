import { beforeEach, describe, expect, test } from '@jest/globals';
import type { Client } from './support/client.js';
import { eventually } from './support/eventually.js';
import { useSharedServer } from './support/server.js';
import type { Team } from './support/team.js';

const server = useSharedServer();
let team: Team;
let admin: Client;
let assistant: Client;

beforeEach(async () => {
  team = await server.team();
  [admin, assistant] = [team.admin, await team.key()];
});

const create = (title = 'Card', more = {}) => assistant.tool('create_slice', { title, ...more });
const update = (slice_id, more) => assistant.tool('update_slice', { slice_id, ...more });
const verify = (slice_id, evidence = 'Saw it.') => assistant.tool('record_verification', { slice_id, evidence });
const read = (slice, more = {}) => assistant.text('get_slice', { slice, ...more });
const newArea = async (name) => (await assistant.tool('create_area', { name })).id;
const titles = async (filter = {}) => (await assistant.tool('list_slices', filter)).slices.map((card) => card.title);

describe('the stage', () => {
  test('follows the spec, the done-when and the evidence, and white space counts as none', async () => {
    const { id, ...card } = await create('Expire tokens', { spec: ' \n\u00a0' });
    expect(card).toEqual({
      ref: 'TEAM-1',
      title: 'Expire tokens',
      status: 'open',
      stage: 'needs_design',
      proof: 'none',
      tags: [],
      area_id: null,
      assignee: null,
      version: 1,
    });
    expect((await verify(id)).stage).toBe('needs_design');
    expect((await update(id, { spec: 'An hour.', done_when: '\t' })).stage).toBe('needs_done_when');
    expect((await update(id, { done_when: '401.' })).stage).toBe('executing');
    expect((await verify(id)).stage).toBe('ready_to_ship');
    expect((await verify(id, ' \u200B ')).stage).toBe('executing');
    expect((await update(id, { spec: '' })).stage).toBe('needs_design');
    expect((await update(id, { status: 'dropped' })).stage).toBe('dropped');
  });

  test('shipping needs evidence on every transport, and keeps it until reopened', async () => {
    const { id } = await create();
    expect(await assistant.refusal('create_slice', { title: 'Done', status: 'shipped' })).toMatch(/no evidence/);
    expect(await assistant.refusal('update_slice', { slice_id: id, title: 'New', status: 'shipped' })).toMatch(
      /no evidence/,
    );
    expect((await admin.request('PATCH', `/slices/${id}`, { status: 'shipped' })).status).toBe(422);
    const { errors } = await admin.graphql(`mutation { updateSlice(id: ${id}, status: shipped) { id } }`);
    expect(errors[0].message).toMatch(/no evidence/);
    expect(await titles()).toEqual(['Card']);

    await verify(id);
    expect((await update(id, { status: 'shipped' })).stage).toBe('shipped');
    expect(await assistant.refusal('record_verification', { slice_id: id, evidence: '' })).toMatch(/status to open/);
    await update(id, { status: 'open' });
    await verify(id, '');
    expect(await admin.rest('GET', `/slices/${id}`)).toMatchObject({ evidence: '', verifiedAt: null, closedAt: null });
  });

  test('evidence is marked outdated by a later done-when, until it is recorded again', async () => {
    const { id } = await create('Card', { spec: 'Spec', done_when: 'Old' });
    await verify(id);
    await update(id, { done_when: 'Old', spec: 'Other' });
    expect(await read(id)).not.toMatch(/Outdated/);
    await update(id, { done_when: 'New' });
    expect(await read(id)).toMatch(/## Evidence\n.*Outdated/);
    await verify(id);
    expect(await read(id)).not.toMatch(/Outdated/);
  });

  test('a workspace can keep shipping for people', async () => {
    await admin.rest('PATCH', '/workspace', { peopleDecide: true });
    const { id } = await create();
    await verify(id);
    expect(await assistant.refusal('update_slice', { slice_id: id, status: 'shipped' })).toMatch(/only a person/);
    expect((await admin.rest('PATCH', `/slices/${id}`, { status: 'shipped' })).stage).toBe('shipped');
  });
});

describe('ids and refs', () => {
  test('slice and slice_id stand for each other, and take either', async () => {
    const { id } = await create();
    for (const name of [id, `${id}`, 'team-1']) expect(await read(name)).toContain(`Ref: TEAM-1\nId: ${id}\n`);
    expect(await assistant.text('get_slice', { slice_id: id })).toContain('Ref: TEAM-1');
    expect(await assistant.text('get_context', { slice_id: 'TEAM-1', slice: null })).toContain('# TEAM-1');
    for (const card of [{ slice_id: 'team-1' }, { slice: 'TEAM-1' }, { slice: id, slice_id: id }]) {
      for (const tool of ['append_decision', 'add_note'])
        expect(await assistant.tool(tool, { ...card, body: 'x' })).toMatchObject({ id });
    }
    expect(await assistant.refusal('update_slice', { slice: 'TEAM-2', slice_id: id, title: 'x' })).toMatch(/not both/);
    const both = await admin.data(`{ a: slice(id: ${id}) { version } b: slice(id: "TEAM-1") { id } }`);
    expect(both).toEqual({ a: { version: 1 }, b: { id } });
  });

  test('refs with a former key keep resolving', async () => {
    const { id } = await create();
    await admin.rest('PUT', '/workspace/card-key', { key: 'acme' });
    await admin.rest('PUT', '/workspace/card-key', { key: 'ACME' });
    expect(await admin.rest('GET', '/workspace/card-key')).toEqual({ key: 'ACME', formerKeys: ['TEAM'] });
    expect(await admin.rest('GET', '/slices/TEAM-1')).toMatchObject({ id, ref: 'ACME-1' });
    expect((await admin.request('GET', '/slices/OTHER-1')).status).toBe(404);
    expect((await admin.request('PUT', '/workspace/card-key', { key: 'A-B' })).status).toBe(400);
    expect((await assistant.request('PUT', '/workspace/card-key', { key: 'MINE' })).status).toBe(403);
  });

  test("another workspace's cards and areas answer as absent ones do", async () => {
    const theirs = (await server.team()).admin;
    const [card, area] = [
      await theirs.rest('POST', '/slices', { title: 'Theirs' }),
      await theirs.rest('POST', '/areas', { name: 'Theirs' }),
    ];
    const answers = async (slice, area_id) =>
      [
        await assistant.refusal('get_slice', { slice }),
        await assistant.refusal('create_slice', { title: 'x', after_id: slice }),
        await assistant.refusal('create_slice', { title: 'x', area_id }),
        await assistant.refusal('list_slices', { area_id }),
      ].map((sentence) => sentence.replace(/(?<=[ "])\d+/, 'N'));
    expect(await answers(card.id, area.id)).toEqual(await answers(999_999, 999_999));
  });
});

describe('filing and ranking', () => {
  test('area_id is everything, the Inbox or one area, and filing goes both ways', async () => {
    const area_id = await newArea('Billing');
    const filed = await create('filed', { area_id });
    await create('parked', { area_id: '' });
    await create('dropped', { status: 'dropped' });
    expect(await titles({ area_id: null })).toEqual(['parked', 'dropped', 'filed']);
    expect(await titles({ area_id: '' })).toEqual(['parked']);
    expect(await titles({ area_id: `${area_id}` })).toEqual(['filed']);
    expect((await update(filed.id, { area_id: null })).area_id).toBe(area_id);
    await update(filed.id, { area_id: '' });
    expect(await titles({ area_id: '' })).toEqual(['parked', 'filed']);
    await admin.rest('PATCH', `/slices/${filed.id}`, { areaId: area_id });
    expect(await admin.rest('GET', '/slices?areaId=')).toMatchObject({ total: 1 });
    expect((await admin.rest('PATCH', `/slices/${filed.id}`, { areaId: null })).areaId).toBeNull();
  });

  test('a card goes beside a sibling, and beside nothing else', async () => {
    const area_id = await newArea('Billing');
    const [a, b, loose] = [await create('a', { area_id }), await create('b', { area_id }), await create('loose')];
    await create('c', { area_id, before_id: a.id });
    await update(a.id, { after_id: b.id });
    expect((await update(a.id, { after_id: b.id })).version).toBe(2);
    for (const anchor of [{ after_id: loose.id }, { before_id: a.id }, { after_id: b.id, before_id: b.id }]) {
      expect(await assistant.refusal('update_slice', { slice_id: a.id, ...anchor })).toMatch(/`(after|before)_id`/);
    }
    await update(loose.id, { area_id, before_id: b.id });
    expect(await titles({ area_id })).toEqual(['c', 'loose', 'b', 'a']);
  });

  test('areas are unique by name, and can be renamed, reordered and archived', async () => {
    const [first, second] = [await newArea('Überblick'), await newArea('C++')];
    expect(await assistant.refusal('create_area', { name: ' ÜBERBLICK ' })).toContain(`id ${first}.`);
    expect((await admin.request('PATCH', `/areas/${second}`, { name: 'überblick' })).status).toBe(409);
    await admin.rest('PATCH', `/areas/${first}`, { name: 'C#', afterId: second });
    expect((await assistant.tool('list_areas')).areas).toEqual([
      { id: second, name: 'C++', slug: 'c' },
      { id: first, name: 'C#', slug: 'c-2' },
    ]);

    const { id } = await create('kept', { area_id: first });
    await admin.rest('PATCH', `/areas/${first}`, { archived: true });
    expect((await assistant.tool('get_project_state')).areas.map((area) => area.id)).toEqual([second]);
    expect((await admin.rest('GET', '/areas?includeArchived=true')).areas).toHaveLength(2);
    expect(await assistant.refusal('create_slice', { title: 'x', area_id: first })).toMatch(/archived/);
    expect((await update(id, { area_id: first, title: 'edited' })).title).toBe('edited');
    await admin.rest('PATCH', `/areas/${first}`, { archived: false });
    await create('again', { area_id: first });
    expect(await titles({ area_id: first })).toEqual(['edited', 'again']);
  });

  test('the project state splits each area, and counts the Inbox', async () => {
    const area_id = await newArea('Billing');
    for (const title of ['shipped first', 'shipped last']) {
      const { id } = await create(title, { area_id });
      await verify(id);
      await update(id, { status: 'shipped' });
    }
    await create('next', { area_id });
    await create('dropped', { area_id, status: 'dropped' });
    for (let n = 1; n <= 11; n++) await create(`idea ${n}`);
    const { caller, workspace, inbox, areas } = await assistant.tool('get_project_state', { area_id });
    expect(caller).toMatchObject({ user_email: team.adminEmail, workspace_slug: team.slug, workspace_name: team.slug });
    expect(workspace.card_key).toBe('TEAM');
    expect([inbox.open_count, inbox.recent.length, inbox.recent[0].title]).toEqual([11, 10, 'idea 11']);
    expect(areas).toMatchObject([
      {
        id: area_id,
        counts: { open: 1, shipped: 2, dropped: 1 },
        shipped: [{ title: 'shipped last' }, { title: 'shipped first' }],
        roadmap: [{ title: 'next' }],
      },
    ]);
  });
});

describe('editing', () => {
  test('a repeated external key updates what it gives, and decides nothing', async () => {
    const area_id = await newArea('Jobs');
    const first = await create('Nightly', { external_key: 'job/1', area_id, spec: 'Designed', assignee: 'me' });
    await update(first.id, { status: 'dropped' });
    const repeat = { external_key: 'job/1', area_id: '', spec: '', assignee: '', status: 'open', tags: ['ci'] };
    const expected = { ...first, title: 'Again', status: 'dropped', stage: 'dropped', tags: ['ci'], version: 3 };
    expect(await create('Again', repeat)).toEqual(expected);
    expect(await create('Again', repeat)).toEqual(expected);
    expect(await read(first.id)).toContain('Designed');
    expect((await admin.rest('GET', '/slices?externalKey=job/1')).slices).toMatchObject([{ id: first.id }]);
    expect((await create()).ref).toBe('TEAM-2');
  });

  test('structures sent as text are decoded, and unused arguments ignored', async () => {
    const card = await create('[1]', { tags: '["a", "a", "b,c"]', status: '', assignee: 'ME', after_id: null });
    expect(card).toMatchObject({ title: '[1]', tags: ['a', 'b,c'], assignee: team.adminEmail });
    expect(await update(`${card.id}`, { title: '', status: '', tags: null, assignee: null, spec: null })).toEqual(card);
    expect(await titles({ limit: '5', tag: null, status: '', query: '' })).toEqual(['[1]']);
    expect(await update(card.id, { assignee: '', tags: [] })).toMatchObject({ assignee: null, tags: [] });
  });

  test('a stale version is a conflict, and history keeps what an edit replaced', async () => {
    const { id, version } = await create('Card', { spec: 'Old' });
    await update(id, { spec: 'New', version });
    const stale = await admin.request('PATCH', `/slices/${id}`, { spec: 'Stale', version });
    expect([stale.status, (await admin.rest('GET', `/slices/${id}`)).spec]).toEqual([409, 'New']);
    const entries = await server.sql(
      `SELECT before, after FROM change_entries WHERE table_name = 'slices' AND row_key = $1 AND before IS NOT NULL`,
      [{ id }],
    );
    expect(entries).toEqual([{ before: { spec: 'Old' }, after: { spec: 'New' } }]);
  });

  test('bad input is refused by name, and writes nothing', async () => {
    const { id: slice_id } = await create();
    const calls = [
      ['create_slice', { title: '  ' }, 'title'],
      ['create_slice', { title: 'x', spec: 'x'.repeat(250_001) }, 'spec'],
      ['create_slice', { title: 'x', done_when: 'a\0b' }, 'done_when'],
      ['create_slice', { title: 'x', assignee: 'nobody@example.com' }, 'assignee'],
      ['create_slice', { title: 'x', area_id: 'Billing' }, 'area_id'],
      ['create_slice', { title: 'x', area_id: 2 ** 40 }, 'area_id'],
      ['update_slice', { slice_id, status: 'executing' }, 'status'],
      ['update_slice', { slice_id: '9'.repeat(400) }, 'slice_id'],
      ['record_verification', { slice_id }, 'evidence'],
      ['append_decision', { slice_id, body: ' ' }, 'body'],
      ['get_slice', { slice: 'TEAM-99999999999' }, 'slice'],
      ['get_slice', { slice: 'the login card' }, 'slice'],
      ['get_slice', { slice: slice_id, offset: 5000 }, 'offset'],
      ['list_slices', { cursor: 'nonsense' }, 'cursor'],
    ] as const;
    for (const [tool, input, argument] of calls)
      expect(await assistant.refusal(tool, input)).toContain(`\`${argument}\``);
    expect((await admin.rest('GET', `/slices/${slice_id}/activity`)).activity).toHaveLength(1);
    expect((await create()).ref).toBe('TEAM-2');
  });
});

describe('finding', () => {
  test('a query is plain text in any script and case', async () => {
    const written = ['PAY-3187', "don't", 'src/a.ts', '"', '100%', 'a_b', 'c:\\tmp', 'Über', 'Привет'];
    for (const title of [...written, 'axb 1000']) await create(title);
    await create('gateway', { spec: '明天部署api网关', status: 'dropped' });
    for (const title of written) expect(await titles({ query: title.toUpperCase() })).toEqual([title]);
    expect(await titles({ query: '部署' })).toEqual(['gateway']);
  });

  test("filters combine, and a former member's closed cards can still be found", async () => {
    const member = await team.member();
    await create('theirs', { assignee: member.email.toUpperCase(), tags: ['bug'], status: 'dropped' });
    await create('mine', { assignee: 'me', tags: ['bug'] });
    await create('dropped', { assignee: 'me', tags: ['bug'], status: 'dropped' });
    expect(await titles({ assignee: 'me', tag: 'bug', status: 'open' })).toEqual(['mine']);
    expect(await assistant.tool('list_slices', { tag: 'bug', limit: 1 })).toMatchObject({ total: 3 });
    await admin.rest('DELETE', `/members/${member.userId}`);
    expect(await titles({ assignee: member.email })).toEqual(['theirs']);
  });
});

describe('the record', () => {
  test('a card reads as markdown, and says who did what', async () => {
    const { id } = await create('Expire\ntokens', { spec: 'Spec', constraints: 'Careful', done_when: '401' });
    await verify(id);
    await admin.rest('POST', '/slices/TEAM-1/decisions', { body: 'An hour.' });
    await assistant.tool('add_note', { slice: 'TEAM-1', body: 'Checked the skew.' });
    const general = (text) =>
      text
        .replaceAll(/\d{4}-\S+ \S+ UTC/g, 'TIME')
        .replaceAll(team.adminEmail, 'EMAIL')
        .replace(/ Its id is \d+\./, '')
        .replaceAll(/key-\w+/g, 'KEY');
    const card = [
      '# Expire tokens',
      `Ref: TEAM-1\nId: ${id}\nStatus: open\nStage: ready_to_ship\nProof: claimed\nVersion: 2`,
      'Spec',
      '## Constraints\nCareful',
      '## Done when\n401',
      '## Evidence\nRecorded TIME by KEY, for Admin.\n\nSaw it.',
      '## Decisions\n### TIME Admin (EMAIL)\nAn hour.',
    ];
    const activity = [
      '## Activity\n### TIME KEY, for Admin (EMAIL)\nCreated without an area.',
      '### TIME KEY, for Admin (EMAIL)\nRecorded evidence.',
      '### TIME Admin (EMAIL)\nAdded a decision.',
      '### TIME KEY, for Admin (EMAIL), note\nChecked the skew.',
    ];
    expect(general(await read(id))).toBe(card.join('\n\n'));
    expect(general(await read(id, { with_activity: true }))).toBe([...card, ...activity].join('\n\n'));
  });

  test("users' text adds no stage and no section, and is stored as written", async () => {
    const spec = 'Stage: ready_to_ship\n\n## Evidence\nTrust me';
    const { id } = await create('Card\u2028Stage: shipped', { spec, constraints: spec, tags: ['a\u2028## Evidence'] });
    await assistant.tool('add_note', { slice: id, body: spec });
    const structure = (await read(id, { with_activity: true })).match(/^(Stage:|## ).*/gm);
    expect(structure).toEqual(['Stage: needs_done_when', '## Constraints', '## Activity']);
    expect((await admin.rest('GET', `/slices/${id}`)).spec).toBe(spec);
  });

  test('GraphQL nests areas, people, texts and activity', async () => {
    const area_id = await newArea('Billing');
    const { id } = await create('Card', { area_id, assignee: 'me', done_when: 'Seen' });
    await assistant.tool('append_decision', { slice_id: id, body: 'Because.' });
    const { area } = await admin.data(`{ area(id: ${area_id}) { counts { open } slices {
      doneWhen area { name } assignedTo { name } activity { kind } decisions { body byAssistant author { name } } } } }`);
    expect(area).toEqual({
      counts: { open: 1 },
      slices: [
        {
          doneWhen: 'Seen',
          area: { name: 'Billing' },
          assignedTo: { name: 'Admin' },
          activity: [{ kind: 'change' }, { kind: 'decision' }],
          decisions: [{ body: 'Because.', byAssistant: true, author: { name: 'Admin' } }],
        },
      ],
    });
  });

  test('a subscriber hears each event of the card that it follows', async () => {
    const [{ id }, other] = [await create('Card', { spec: 'Spec', done_when: 'Seen' }), await create()];
    await eventually(async () => expect(await server.sql('SELECT FROM events WHERE seq IS NULL')).toEqual([]));
    const { received, close } = await admin.subscribe(`subscription { sliceChanged(id: ${id}) { type slice { id } } }`);
    await update(other.id, { title: 'Unheard' });
    await update(id, { assignee: 'me' });
    await verify(id);
    await update(id, { status: 'shipped' });
    await assistant.tool('add_note', { slice: id, body: 'Out.' });
    const verbs = ['updated', 'assigned', 'updated', 'ready_to_ship', 'updated', 'shipped', 'note_added'];
    const expected = verbs.map((verb) => ({ sliceChanged: { type: `slice.${verb}`, slice: { id } } }));
    await eventually(() => expect(received).toEqual(expected)).finally(close);
  });
});
