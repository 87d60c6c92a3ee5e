import { describe, expect, test } from '@jest/globals';
import { Pruner } from '../src/platform/index.js';
import type { Client } from './support/client.js';
import { eventually } from './support/eventually.js';
import { keyOf, Knowledge, section } from './support/knowledge.js';
import { fragment, newMap, nodeOf, numbered } from './support/maps.js';
import { Worker } from './support/orchestration.js';
import { useServer } from './support/server.js';

const server = useServer({ THROUGHLINE_HISTORY_DAYS: '30', THROUGHLINE_RATE_LIMIT: '0' });
const LONG_AGO = '2000-01-01T00:00:00Z';

const changes = async (client: Client, filter = {}) => (await client.tool('list_changes', filter)).changes;
const latest = async (client: Client, filter = {}) => (await changes(client, filter))[0].id as string;
const undo = (client: Client, id: string, more = {}) => client.tool('undo_change', { id, ...more });
const cannotUndo = (client: Client, id: string) => client.refusal('undo_change', { id });

/** Does the work, and gives the id of its change. */
async function changeOf(client: Client, work: Promise<unknown>) {
  await work;
  return latest(client);
}

async function newTeam() {
  const team = await server.team();
  return { team, admin: team.admin, ai: await team.key({ name: 'Scribe' }) };
}

describe('reading history', () => {
  test('says who did what, pages, and keeps the old text', async () => {
    const { admin, ai } = await newTeam();
    const { ids, boardId } = await newMap(ai);
    await ai.tool('update_block', { id: ids.beds, patch: { content: 'Stone' } });
    const first = await admin.rest('GET', `/changes?item=board:${boardId}&limit=2`);
    expect(first.changes).toMatchObject([
      {
        operation: 'updateBlock',
        actor: { name: 'Admin', keyName: 'Scribe', byAssistant: true },
        summary: 'Changed the body of the block "Beds".',
        items: [`block:${ids.beds}`, `board:${boardId}`],
        undone: false,
      },
      { summary: 'Added 4 blocks.' },
    ]);
    expect((await admin.rest('GET', `/changes?cursor=${first.cursor}`)).changes).toHaveLength(1);
    expect((await ai.tool('list_changes', { id: first.changes[0].id })).edits).toEqual([
      { item: `block:${ids.beds}`, part: 'block', before: { content: 'Raised, in oak' }, after: { content: 'Stone' } },
    ]);
    expect(await changes(ai, { since: '2999-01-01T00:00:00Z' })).toEqual([]);
    expect(await ai.refusal('list_changes', { item: 'what' })).toMatch(/item/);
    expect((await admin.data('{ changes(limit: 1) { changes { summary } } }')).changes.changes).toHaveLength(1);
  });

  test('names the fields of an edit to one item, unless that would be half the story', async () => {
    const { admin } = await newTeam();
    const summaryOf = async (work) => {
      await work;
      return (await changes(admin))[0].summary;
    };
    const { id } = await admin.rest('POST', '/slices', { title: 'Dig' });
    expect(
      await summaryOf(admin.rest('PATCH', `/slices/${id}`, { spec: 'Deep', tags: ['soil'], doneWhen: 'Dug' })),
    ).toBe('Changed the done-when, spec and tags of the card "Dig".');
    await admin.rest('PUT', `/slices/${id}/verification`, { evidence: 'A hole.' });
    const shipped = await summaryOf(admin.rest('PATCH', `/slices/${id}`, { status: 'shipped' }));
    expect(shipped).toBe('Changed the status of the card "Dig".');
    expect((await admin.tool('undo_change', { id: await latest(admin), dry_run: true })).summary).toBe(shipped);

    const { ids } = await newMap(admin);
    const patch = { content: 'Stone', color: '#336699' };
    expect(await summaryOf(admin.tool('update_block', { id: ids.beds, patch }))).toBe('Changed the block "Beds".');
  });

  test('shows and undoes only what the caller reaches', async () => {
    const { team, admin } = await newTeam();
    const { boardId, ids } = await newMap(admin);
    const applied = await latest(admin);
    const card = await admin.rest('POST', '/slices', { title: 'Dig' });
    await admin.rest('POST', '/links', { from: `block:${ids.pond}`, to: card.ref });
    const member = await team.member();
    expect(await changes(member)).toMatchObject([{ items: [card.ref] }]);
    expect((await member.request('GET', `/changes/${applied}`)).status).toBe(404);
    expect((await member.request('POST', '/changes/undo', { id: applied })).status).toBe(404);
    expect(await changes(await team.key({ toolsets: ['work', 'knowledge'] }))).toEqual([]);
    expect(await changes((await server.team()).admin, { item: String(card.id) })).toEqual([]);

    await admin.rest('PUT', `/boards/${boardId}/members/${member.userId}`, { role: 'viewer' });
    expect(await changes(member)).toHaveLength(1);
    await admin.rest('PATCH', `/boards/${boardId}`, { name: 'Shared' });
    expect(await cannotUndo(member, (await changes(member))[0].id)).toMatch(/viewer/);
  });

  test('forgets changes that are older than the retention', async () => {
    const { ai } = await newTeam();
    const old = await changeOf(ai, ai.tool('create_slice', { title: 'Old' }));
    const recent = await changeOf(ai, ai.tool('create_slice', { title: 'Recent' }));
    await server.sql(`UPDATE changes SET at = now() - interval '31 days' WHERE id = $1`, [old]);
    await server.app.get(Pruner).prune();
    expect(await changes(ai)).toMatchObject([{ id: recent }]);
    expect(await server.sql('SELECT 1 FROM change_entries WHERE change_id = $1', [old])).toEqual([]);
  });
});

describe('undo on maps', () => {
  test('brings a block back with its links, after a dry run, and can itself be undone', async () => {
    const { ai } = await newTeam();
    const { ids, read } = await newMap(ai);
    const shape = async () => (await read()).nodes.map(({ version: _version, ...node }) => node);
    const before = await shape();
    await ai.tool('delete_block', { id: ids.beds });
    const without = await shape();
    const deletion = await latest(ai, { item: `block:${ids.beds}` });
    expect(await undo(ai, deletion, { dry_run: true })).toMatchObject({ summary: 'Added the block "Beds".' });
    expect([await shape(), await latest(ai)]).toEqual([without, deletion]);

    const { id } = await undo(ai, deletion);
    expect(await shape()).toEqual(before);
    expect(await cannotUndo(ai, deletion)).toMatch(/already undone/);
    await eventually(async () => expect((await ai.tool('search', { query: 'oak' })).hits).toHaveLength(1));
    await undo(ai, id);
    expect(await shape()).toEqual(without);
    expect((await changes(ai)).map((change) => !!change.undone).slice(0, 3)).toEqual([false, true, false]);
  });

  test('leaves other fields alone, and names the change that collides', async () => {
    const { ai } = await newTeam();
    const map = await newMap(ai);
    const edit = (patch) => changeOf(ai, ai.tool('update_block', { id: map.ids.pond, patch }));
    const [first, second] = [await edit({ title: 'Lake' }), await edit({ title: 'Sea' })];
    const body = await edit({ content: 'Deep' });
    const refusal = await cannotUndo(ai, first);
    expect([refusal.includes(second), refusal.includes(body)]).toEqual([true, false]);
    await undo(ai, second);
    expect(await nodeOf(map, 'pond')).toMatchObject({ title: 'Lake', content: 'Deep' });
  });

  test('keeps one parent, no cycles, and what was added later', async () => {
    const { ai } = await newTeam();
    const { ids, boardId, parentLinks } = await newMap(ai);
    const applied = await latest(ai);
    const cut = await changeOf(ai, ai.rest('DELETE', `/edges/${parentLinks.beds}`));
    const adopted = await changeOf(ai, ai.rest('POST', '/edges', { sourceId: ids.pond, targetId: ids.beds }));
    expect(await cannotUndo(ai, cut)).toMatch(new RegExp(`another parent[^]*${adopted}`));
    await undo(ai, adopted);
    const looped = await changeOf(ai, ai.rest('POST', '/edges', { sourceId: ids.herbs, targetId: ids.garden }));
    expect(await cannotUndo(ai, cut)).toMatch(/cycle/);
    await undo(ai, looped);
    await ai.tool('apply_map', { boardId, document: fragment([{ ref: 'f', title: 'Fish', parent: ids.pond }]) });
    expect(await cannotUndo(ai, applied)).toMatch(/links that were added since/);
  });

  test("brings a whole map back with its shares and others' portals, within the quota", async () => {
    const { team, admin } = await newTeam();
    const member = await team.member();
    const [map, theirs] = [await newMap(admin), await newMap(member)];
    await admin.rest('PUT', `/boards/${map.boardId}/members/${member.userId}`, { role: 'editor' });
    await member.tool('update_block', { id: theirs.ids.pond, patch: { linkedBoardId: map.boardId } });
    const deletion = await changeOf(admin, admin.rest('DELETE', `/boards/${map.boardId}`));
    expect(await cannotUndo(member, deletion)).toMatch(/beyond/);
    await admin.tool('create_board', { name: 'Another' });
    await admin.rest('PATCH', '/workspace', { maxMapsPerPerson: 1 });
    expect(await cannotUndo(admin, deletion)).toMatch(/quota/);
    await admin.rest('PATCH', '/workspace', { maxMapsPerPerson: 2 });
    expect((await undo(admin, deletion)).item_count).toBe(5);
    expect((await member.tool('get_board', { boardId: map.boardId })).nodes).toHaveLength(4);
    expect((await member.rest('GET', `/blocks/${theirs.ids.pond}`)).linkedBoardId).toBe(map.boardId);
  });

  test('brings a map back with those of its skills that still exist', async () => {
    const { admin } = await newTeam();
    const { boardId } = await newMap(admin);
    const attach = async (slug: string) => {
      const { id } = await admin.tool('create_skill', { slug, title: slug, body: 'Be brief.' });
      await admin.rest('PUT', `/skills/${id}/boards`, { boardIds: [boardId] });
      return id;
    };
    const [kept, lost] = [await attach('kept'), await attach('lost')];
    const deletion = await changeOf(admin, admin.rest('DELETE', `/boards/${boardId}`));
    await admin.rest('DELETE', `/skills/${lost}`);
    const boardsOfKept = async () => (await admin.rest('GET', `/skills/${kept}`)).boardIds;
    const restoring = await undo(admin, deletion);
    expect(await boardsOfKept()).toEqual([boardId]);
    await undo(admin, (await undo(admin, restoring.id)).id);
    expect(await boardsOfKept()).toEqual([boardId]);
  });

  test('takes as many statements for 500 blocks as for 250', async () => {
    const { ai } = await newTeam();
    const statements = async (amount: number) => {
      const id = await changeOf(
        ai,
        newMap(
          ai,
          numbered(amount, (n) => (n ? { parent: 'n0' } : {})),
        ),
      );
      return (await server.statementsOf(() => undo(ai, id))).length;
    };
    expect(await statements(500)).toBeLessThanOrEqual((await statements(250)) + 2);
  });
});

describe('undo on cards', () => {
  test('deletes a bare card, drops one with a decision, and never reissues a number', async () => {
    const { ai } = await newTeam();
    const bare = await ai.rest('POST', '/slices', { title: 'Bare' });
    await undo(ai, await latest(ai));
    expect((await ai.request('GET', `/slices/${bare.id}`)).status).toBe(404);
    expect(await changes(ai, { item: bare.ref })).toHaveLength(2);

    const card = await ai.rest('POST', '/slices', { title: 'Decided' });
    expect(card.ref).not.toBe(bare.ref);
    const creation = await latest(ai);
    const decision = await changeOf(ai, ai.rest('POST', `/slices/${card.id}/decisions`, { body: 'Use oak' }));
    expect(await cannotUndo(ai, decision)).toMatch(/never removed/);
    await undo(ai, creation);
    expect(await ai.rest('GET', `/slices/${card.id}`)).toMatchObject({ status: 'dropped', decisionCount: 1 });
    expect((await ai.rest('GET', `/slices/${card.id}/activity`)).activity.at(-1).body).toMatch(/^Undid its creation/);
  });

  test('leaves no blocker on a deleted card', async () => {
    const { ai } = await newTeam();
    const waiter = await ai.tool('create_slice', { title: 'Plant' });
    const blocker = await ai.tool('create_slice', { title: 'Dig' });
    const creation = await latest(ai);
    const link = { from: blocker.ref, to: waiter.ref, relation: 'blocks' };
    const linking = await changeOf(ai, ai.tool('link_items', link));
    expect(await cannotUndo(ai, creation)).toContain(linking);
    const unlinking = await changeOf(ai, ai.tool('unlink_items', link));
    await undo(ai, creation);
    expect(await cannotUndo(ai, unlinking)).toMatch(/was deleted since/);
  });

  test('keeps the evidence gate, and leaves shipping to people where they decide', async () => {
    const { admin, ai } = await newTeam();
    const { id } = await ai.rest('POST', '/slices', { title: 'Ship' });
    const verified = await changeOf(ai, ai.rest('PUT', `/slices/${id}/verification`, { evidence: 'Seen' }));
    await ai.rest('PATCH', `/slices/${id}`, { status: 'shipped' });
    expect(await cannotUndo(ai, verified)).toMatch(/no evidence/);
    const reopened = await changeOf(ai, ai.rest('PATCH', `/slices/${id}`, { status: 'open' }));
    await admin.rest('PATCH', '/workspace', { peopleDecide: true });
    expect(await cannotUndo(ai, reopened)).toMatch(/only a person/);
    await undo(admin, reopened);
    expect((await ai.rest('GET', `/slices/${id}`)).status).toBe('shipped');
  });

  test('respects a claim, and closes no cycle of blockers', async () => {
    const { ai } = await newTeam();
    const [a, b] = [await ai.rest('POST', '/slices', { title: 'A' }), await ai.rest('POST', '/slices', { title: 'B' })];
    const edit = await changeOf(ai, ai.rest('PATCH', `/slices/${a.id}`, { spec: 'S', doneWhen: 'D' }));
    const { claim } = await ai.tool('claim_slice', { slice: a.ref });
    expect(await cannotUndo(ai, edit)).toMatch(/is held by/);
    await undo(ai, edit, { claim });

    const linked = await changeOf(ai, ai.rest('POST', '/links', { from: a.ref, to: b.ref, relation: 'blocks' }));
    const { id: unlinked } = await undo(ai, linked);
    await ai.rest('POST', '/links', { from: b.ref, to: a.ref, relation: 'blocks' });
    expect(await cannotUndo(ai, unlinked)).toMatch(/cycle/);
  });
});

describe('undo on knowledge', () => {
  const text = (a: string, b: string) => ({ document: [section('A', a), section('B', b)] });

  test.each(['main', 'a branch'])('takes one section back and leaves a later one, on %s', async (where) => {
    const { ai } = await newTeam();
    const main = new Knowledge(ai);
    await main.add('api', text('a', 'b'));
    const kb = where === 'main' ? main : await main.open();
    const first = await changeOf(ai, kb.add('api', text('a2', 'b')));
    const second = await changeOf(ai, kb.add('api', text('a2', 'b2')));
    await undo(ai, first);
    expect(await kb.content('api')).toMatchObject(text('a', 'b2'));
    await kb.add('api', text('a', 'b3'));
    expect(await cannotUndo(ai, second)).toMatch(/content changed since/);
  });

  test('reopens a merged branch, and writes nothing into a closed one', async () => {
    const { ai } = await newTeam();
    const main = new Knowledge(ai);
    const branch = await main.open();
    const written = await changeOf(ai, branch.add('api'));
    const merged = await changeOf(ai, branch.do('merge'));
    expect(await cannotUndo(ai, written)).toMatch(new RegExp(`closed since[^]*${merged}`));
    const { id: unmerged } = await undo(ai, merged);
    expect([await main.ids(), await branch.ids()]).toEqual([[], ['api']]);
    await branch.add('more');
    expect(await cannotUndo(ai, unmerged)).toMatch(/new work/);
  });

  test('brings back nothing that no longer fits its type', async () => {
    const { ai } = await newTeam();
    const kb = new Knowledge(ai);
    await kb.add('api');
    const deletion = await changeOf(ai, kb.write('delete_node', { id: 'api' }));
    const fields = [{ name: 'owner', label: 'Owner', type: 'text', required: true }];
    const stricter = await changeOf(
      ai,
      ai.rest('POST', '/knowledge/types', { id: 'component', form: 'structured', fields }),
    );
    expect(await cannotUndo(ai, deletion)).toMatch(new RegExp(`requires owner[^]*${stricter}`));
    await undo(ai, stricter);
    expect((await undo(ai, deletion)).items).toEqual([keyOf('api')]);
  });

  test("takes back all of a run's writes, and no others", async () => {
    const { ai } = await newTeam();
    const [worker, kb] = [new Worker(ai), await new Knowledge(ai).open()];
    const { run } = await worker.flow('brief', { id: await worker.newFlow(), branch: kb.branch });
    for (const id of ['one', 'two']) await kb.add(id, {}, { run });
    await kb.add('mine');
    expect(await changes(ai, { run })).toHaveLength(2);
    expect(await ai.tool('undo_change', { run })).toMatchObject({ undone: 2 });
    expect(await kb.ids()).toEqual(['mine']);
  });
});

test("nobody outside a map hears of its blocks' links, or of their undoing", async () => {
  const { team, admin } = await newTeam();
  const member = await team.member();
  const [hidden, shared] = [await newMap(admin), await newMap(admin)];
  await admin.rest('PUT', `/boards/${shared.boardId}/members/${member.userId}`, { role: 'viewer' });
  const card = await admin.tool('create_slice', { title: 'Dig' });
  for (const from of [card.ref, `block:${shared.ids.pond}`]) {
    await admin.tool('link_items', { from, to: `block:${hidden.ids.pond}`, relation: 'hides' });
    await undo(admin, await latest(admin));
  }
  const heard = async (client: Client) => (await client.rest('GET', '/events?types=item_link.*')).events;
  await eventually(async () => expect(await heard(admin)).toHaveLength(4));
  expect(await heard(member)).toEqual([]);
});

test('an undo names exactly one target', async () => {
  const { ai } = await newTeam();
  expect(await ai.refusal('undo_change', {})).toMatch(/exactly one/);
  expect(await ai.refusal('undo_change', { key: ai.keyId })).toMatch(/since/);
  expect(await ai.refusal('undo_change', { key: ai.keyId, since: LONG_AGO })).toMatch(/no change/);
  const { tools } = await ai.rpc('tools/list');
  expect(JSON.stringify(tools.filter(({ name }) => /_changes?$/.test(name))).length).toBeLessThanOrEqual(1900);
});
