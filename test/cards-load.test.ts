// Cards in quantity, and under simultaneous writers. The races can only be lost on a PostgreSQL server.
import { beforeEach, describe, expect, test } from '@jest/globals';
import { MAX_RANK_LENGTH } from '../src/modules/slices/ranking.js';
import type { Client } from './support/client.js';
import { Reader } from './support/reading-on.js';
import { useServer } from './support/server.js';
import type { Team } from './support/team.js';

const server = useServer();
let team: Team;
let admin: Client;

beforeEach(async () => {
  team = await server.team();
  admin = team.admin;
});

const atOnce = <T>(length: number, work: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length }, (_, index) => work(index)));
const create = (more = {}) => admin.rest('POST', '/slices', { title: 'Card', ...more });
const newArea = async (name) => (await admin.rest('POST', '/areas', { name })).id;

/** Writes cards in bulk, as an import would, dealt over the workspace's areas. */
function seedCards(amount: number, title = 'Card') {
  return server.sql(
    `INSERT INTO slices (workspace_id, number, area_id, rank, title, creator_id)
     SELECT w.id, 1000 + n, ids[1 + n % cardinality(ids)], 'f' || (100000 + n), $2 || ' ' || n, $3
     FROM workspaces w, LATERAL (SELECT array_agg(id) AS ids FROM areas WHERE workspace_id = w.id) a, generate_series(1, $4) n
     WHERE slug = $1`,
    [team.slug, title, team.adminId, amount],
  );
}

function seedAreas(amount: number, description = '') {
  return server.sql(
    `INSERT INTO areas (workspace_id, name, folded_name, slug, description, rank)
     SELECT id, 'Area ' || n, 'area ' || n, 'area-' || n, $3, 'f' || (100000 + n)
     FROM workspaces, generate_series(1, $2) n WHERE slug = $1`,
    [team.slug, amount, description],
  );
}

async function allPages(tool: string, input = {}) {
  const pages = [await admin.tool(tool, input)];
  while (pages.at(-1).cursor) pages.push(await admin.tool(tool, { ...input, cursor: pages.at(-1).cursor }));
  return pages;
}

async function expectTrueCounts() {
  const counted = await server.sql(
    'SELECT workspace_id, lane, status, count(*) AS total FROM slices GROUP BY 1, 2, 3 ORDER BY 1, 2, 3',
  );
  expect(await server.sql('SELECT * FROM slice_counts WHERE total <> 0 ORDER BY 1, 2, 3')).toEqual(counted);
}

describe('at the same time', () => {
  test('one external key makes one card, and one name one area', async () => {
    const cards = await atOnce(10, () => create({ externalKey: 'nightly' }));
    expect(new Set(cards.map((card) => card.ref))).toEqual(new Set(['TEAM-1']));
    const areas = await atOnce(10, (n) => admin.request('POST', '/areas', { name: n % 2 ? 'Web' : 'WEB' }));
    expect(areas.map(({ status }) => status).toSorted()).toEqual([201, ...Array(9).fill(409)]);
  });

  test('new and moving cards get their own numbers and ranks, and the counts hold', async () => {
    const areas = [await newArea('A'), await newArea('B')];
    const cards = await atOnce(20, (n) => create({ areaId: areas[n % 2] }));
    await atOnce(40, (n) =>
      admin.rest(
        'PATCH',
        `/slices/${cards[n >> 1].id}`,
        n % 2 ? { status: 'dropped' } : { areaId: areas[((n >> 1) + 1) % 2] },
      ),
    );
    const { slices } = await admin.rest('GET', '/slices?status=dropped');
    expect(new Set(slices.map((card) => card.ref)).size).toBe(20);
    expect(new Set(slices.map((card) => `${card.areaId} ${card.rank}`)).size).toBe(20);
    await expectTrueCounts();
  });

  test('of shipping and withdrawing, exactly one wins', async () => {
    const outcomes = await atOnce(8, async () => {
      const { id } = await create();
      await admin.rest('PUT', `/slices/${id}/verification`, { evidence: 'Seen' });
      const replies = await Promise.all([
        admin.request('PATCH', `/slices/${id}`, { status: 'shipped' }),
        admin.request('PUT', `/slices/${id}/verification`, { evidence: '' }),
      ]);
      return replies.map(({ status }) => status).toSorted();
    });
    expect(outcomes).toEqual(Array.from({ length: 8 }, () => [200, 422]));
  });

  test('of edits to one version, exactly one wins', async () => {
    const { id, version } = await create();
    const replies = await atOnce(8, (n) => admin.request('PATCH', `/slices/${id}`, { title: `Edit ${n}`, version }));
    expect(replies.map(({ status }) => status).toSorted()).toEqual([200, ...Array(7).fill(409)]);
  });

  test('two clients append 50 times each, and all 100 are there', async () => {
    const { id } = await create();
    const clients = [admin, await team.key()];
    await atOnce(100, (n) => clients[n % 2].tool('append_decision', { slice_id: id, body: `Choice ${n}` }));
    expect(new Set((await admin.text('get_slice', { slice: id })).match(/^Choice \d+$/gm)).size).toBe(100);
    const first = await admin.rest('GET', `/slices/${id}/activity?kind=decision&limit=60`);
    const second = await admin.rest('GET', `/slices/${id}/activity?kind=decision&cursor=${first.cursor}`);
    expect(new Set([...first.activity, ...second.activity].map((entry) => entry.body)).size).toBe(100);
  });
});

describe('in quantity', () => {
  test('2,000 cards come in bounded replies whose cursors miss none', async () => {
    await seedAreas(3);
    await seedCards(2000);
    const pages = await allPages('list_slices', { limit: 2000 });
    expect(pages[0]).toMatchObject({ truncated: true, total: 2000 });
    const ids = pages.flatMap((page) => page.slices.map((card) => card.id));
    expect([ids.length, new Set(ids).size]).toEqual([2000, 2000]);
    expect((await admin.tool('list_slices')).slices).toHaveLength(50);
    expect(await admin.tool('list_slices', { query: 'card' })).toMatchObject({ total: 1000, total_capped: true });
    expect(await admin.tool('list_slices', { ready: false })).toMatchObject({ total: 1000, total_capped: true });
  });

  test('with many areas the state shortens its lists, and list_areas still reaches every one', async () => {
    await seedAreas(210, 'About it. '.repeat(50));
    await seedCards(2100);
    const state = await new Reader(admin, 80_000).whole('get_project_state');
    expect(state).toMatchObject({ truncated: true, workspace: { area_count: 210 } });
    expect(state.areas).toHaveLength(200);
    expect(state.areas.every(({ counts, roadmap }) => counts.open === 10 && roadmap.length > 0)).toBe(true);
    const pages = await allPages('list_areas');
    expect(pages[0].truncated).toBe(true);
    expect(new Set(pages.flatMap((page) => page.areas.map((area) => area.id))).size).toBe(210);
  });

  test('a gap that has been split too often is opened again', async () => {
    const [first, last] = [await create({ title: 'first' }), await create({ title: 'last' })];
    await server.sql('UPDATE slices SET rank = $2 WHERE id = $1', [
      last.id,
      `${first.rank.padEnd(MAX_RANK_LENGTH - 1, '0')}1`,
    ]);
    await create({ title: 'between', afterId: first.id });
    const { slices } = await admin.rest('GET', '/slices');
    expect(slices.map((card) => card.title)).toEqual(['first', 'between', 'last']);
    expect(Math.max(...slices.map((card) => card.rank.length))).toBeLessThan(5);
  });

  test('the counts follow writes that go around the service', async () => {
    await seedCards(30, team.slug);
    await server.sql(`UPDATE slices SET status = 'dropped' WHERE starts_with(title, $1) AND number % 2 = 0`, [
      team.slug,
    ]);
    await server.sql('DELETE FROM slices WHERE starts_with(title, $1) AND number % 3 = 0', [team.slug]);
    expect((await admin.rest('GET', '/slices?limit=1')).total).toBe(20);
    await expectTrueCounts();
  });

  test('a call runs few statements, however many cards and areas there are', async () => {
    await seedAreas(20);
    await seedCards(500);
    const { id } = await create();
    const onCards = async (work) =>
      (await server.statementsOf(work)).filter((sql) => /\b(slices|slice_\w+|areas)\b/.test(sql));
    const listing = await onCards(() => admin.tool('list_slices'));
    expect(listing).toHaveLength(3);
    // The only cards that are counted are one card's parts.
    expect(listing.join()).not.toMatch(/\bspec\b|count\((?!.*FROM slices part)/);
    expect(await onCards(() => admin.text('get_slice', { slice: id }))).toHaveLength(1);
    expect(await onCards(() => admin.tool('get_project_state'))).toHaveLength(4);
    expect(await onCards(() => admin.tool('create_slice', { title: 'More' }))).toHaveLength(3);
    // Long texts are loaded a portion of the page at a time.
    expect(
      await onCards(() => admin.data('{ slices { slices { spec area { name } decisions { id } } } }')),
    ).toHaveLength(10);
  });
});
