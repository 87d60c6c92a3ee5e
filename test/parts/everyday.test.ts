import { describe, expect, test } from '@jest/globals';
import { waitingLinks } from '../../src/platform/database/migrations/046-waiting-links.js';
import { Database } from '../../src/platform/index.js';
import { eventually } from '../support/eventually.js';
import { newMap } from '../support/maps.js';
import { exported, importText } from '../support/transfer.js';
import { useCards } from './support.js';

const { world, create, card, edit, link, unlink, latestChange, undo } = useCards();

const blockersOf = async (ref: string) => (await card(ref)).blockedBy;

describe('a new card', () => {
  test('waits for blocked_by in one change, or is not made', async () => {
    const { admin } = world;
    const [a, b] = [await create('A'), await create('B')];
    expect(await admin.refusal('create_slice', { title: 'C', blocked_by: [a, 'TEAM-9'] })).toMatch(
      /`blocked_by` "TEAM-9"/,
    );
    const row = await admin.tool('create_slice', { title: 'C', blocked_by: [a, (await card(b)).id, a] });
    expect(row).toMatchObject({ ref: 'TEAM-3', blocked_by: [a, b] });
    const removal = await undo(await latestChange());
    expect((await card(a)).links).toEqual([]);
    await undo(removal);
    expect(await blockersOf(row.ref)).toEqual([a, b]);
  });

  test('notes an open card with its title', async () => {
    const noticeFor = async (title: string) => (await world.admin.tool('create_slice', { title })).notice;
    await create('Closed', { status: 'dropped' });
    expect([await noticeFor('Fix login'), await noticeFor('Closed')]).toEqual([undefined, undefined]);
    expect(await noticeFor('fix LOGIN')).toMatch(/^TEAM-2 is open and has the same title/);
  });
});

test('tags are added and removed without touching the rest, also at once', async () => {
  const slice = await create('Tagged', { tags: ['a', 'b'] });
  await Promise.all([edit(slice, { addTags: ['c'] }), edit(slice, { addTags: ['d', 'b'] })]);
  const { tags, version } = await world.admin.tool('update_slice', { slice, remove_tags: ['a', 'absent'] });
  expect(tags.toSorted()).toEqual(['b', 'c', 'd']);
  expect(await edit(slice, { addTags: ['b'] })).toMatchObject({ version });
  const refusal = (more: object) => world.admin.refusal('update_slice', { slice, ...more });
  expect(await refusal({ add_tags: ['x'], remove_tags: ['x'] })).toMatch(/both `add_tags` and `remove_tags`/);
  expect(await refusal({ add_tags: Array.from({ length: 48 }, (_, n) => `t${n}`) })).toMatch(/51 tags/);
});

test("an imported card's old key names it, unless a ref or another card has it", async () => {
  const { admin } = world;
  await importText(admin, 'jira.csv', 'Issue key,Summary\nPAY-2,Refunds\nPAY-3,Invoices\nTEAM-1,Namesake');
  await importText(admin, 'tasks.csv', 'ID,Title\nPAY-3,Other invoices\nbd-a1b2,Beads');
  expect(await admin.tool('add_note', { slice: 'pay-2', body: 'Seen' })).toMatchObject({ title: 'Refunds' });
  expect([(await card('TEAM-1')).title, (await card('bd-a1b2')).title]).toEqual(['Refunds', 'Beads']);
  expect(await link('PAY-2', 'blocks', 'TEAM-2')).toMatchObject({ from: 'TEAM-1' });
  expect(await admin.refusal('get_slice', { slice: 'PAY-3' })).toMatch(/several cards, such as TEAM-2 and TEAM-4/);
  expect(await (await world.server.team()).admin.refusal('get_slice', { slice: 'PAY-2' })).toMatch(/is not a card/);
});

describe('depends-on and blocked-by', () => {
  test.each(['Depends on', 'blocked_by'])('"%s" between cards is blocks, the other way round', async (relation) => {
    const [waiter, blocker] = [await create('Waiter'), await create('Blocker')];
    for (const named of [relation, undefined]) {
      expect(await link(waiter, relation, blocker)).toEqual({ from: blocker, relation: 'blocks', to: waiter });
      expect(await blockersOf(waiter)).toEqual([blocker]);
      expect(await world.admin.refusal('link_items', { from: blocker, relation, to: waiter })).toMatch(/cycle/);
      await unlink(waiter, blocker, named);
      expect(await blockersOf(waiter)).toEqual([]);
    }
  });

  test('are carried over from a map, once', async () => {
    const { admin } = world;
    const nodes = [
      { ref: 'plan', title: 'Plan' },
      ...['a', 'b', 'c'].map((ref) => ({ ref, title: ref, parent: 'plan' })),
    ];
    const { ids } = await newMap(admin, nodes);
    const draw = (from: string, label: string, to: string, more = {}) =>
      admin.tool('create_edge', { sourceId: ids[from], targetId: ids[to], kind: 'goal', label, ...more });
    await draw('b', 'depends on', 'a');
    await draw('c', 'Blocks', 'b', { direction: 'start' });
    await draw('a', 'blocked by', 'c');
    await admin.tool('promote_block', { block_id: ids.a });
    const promote = () => admin.tool('promote_block', { block_id: ids.plan, children: true });
    const { slices, notice } = await promote();
    expect(slices.filter((row) => row.blocked_by)).toHaveLength(2);
    expect([slices[1].blocked_by, notice]).toEqual([['TEAM-1'], expect.stringMatching(/would close a cycle/)]);
    await unlink('TEAM-1', 'TEAM-2');
    expect((await promote()).slices[1].blocked_by).toBeUndefined();
  });

  test('that were stored as plain links become blockers at the upgrade, with their history', async () => {
    const [a, b, c] = [await create('A'), await create('B'), await create('C')];
    await link(b, 'former', a);
    const first = await latestChange();
    await link(c, 'former', b);
    await link(a, 'former', c);
    await world.server.sql(`UPDATE item_links SET relation = 'depends-on' WHERE relation = 'former'`);
    await world.server.sql(
      `UPDATE change_entries SET after = after || '{"relation": "depends-on"}' WHERE after ->> 'relation' = 'former'`,
    );
    await world.server.app.get(Database).write((db) => new waitingLinks().up({ query: (sql) => db.run(sql) } as never));

    expect([await blockersOf(a), await blockersOf(b), await blockersOf(c)]).toEqual([[], [a], [b]]);
    expect((await card(a)).links).toContainEqual(expect.objectContaining({ relation: 'depends-on', item: c }));
    await unlink(b, c, 'blocks');
    await undo(first);
    expect([await blockersOf(b), await blockersOf(c)]).toEqual([[], []]);
  });
});

test('what a key did names it and its person everywhere, also once it is revoked', async () => {
  const { admin, team } = world;
  const codex = await team.key({ name: 'Codex' });
  const { ref: slice } = await codex.tool('create_slice', { title: 'Signed', assignee: 'me' });
  await codex.tool('add_note', { slice, body: 'Tried' });
  await codex.tool('append_decision', { slice, body: 'Chose' });
  await admin.rest('DELETE', `/keys/${codex.keyId}`);

  const actor = { name: 'Admin', email: team.adminEmail, keyId: codex.keyId, keyName: 'Codex', byAssistant: true };
  expect((await admin.rest('GET', `/slices/${slice}/activity`)).activity).toMatchObject([
    { actor },
    { actor },
    { actor },
  ]);
  expect((await admin.rest('GET', `/changes?item=${slice}`)).changes).toMatchObject([{ actor }, { actor }, { actor }]);
  expect((await admin.text('get_slice', { slice, with_activity: true })).match(/Codex, for Admin/g)).toHaveLength(4);
  expect((await admin.text('get_context', { slice })).match(/Codex, for Admin/g)).toHaveLength(2);
  const file = async (format: string) => Object.values(await exported(admin, `/exports/cards?format=${format}`))[0];
  expect((await file('markdown')).match(/ by Codex, for admin@/g)).toHaveLength(2);
  const other = (await world.server.team()).admin;
  await other.rest('POST', '/imports', { name: 'cards.json', content: await file('json') });
  const [copy] = (await other.rest('GET', '/slices')).slices;
  expect(await other.text('get_context', { slice: copy.ref })).toContain(`Codex, for ${team.adminEmail} wrote:`);
  await eventually(async () =>
    expect((await admin.rest('GET', '/notifications')).notifications).toContainEqual(
      expect.objectContaining({ line: `Codex, for you, assigned you ${slice} “Signed”.` }),
    ),
  );
});
