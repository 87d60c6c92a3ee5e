import { beforeAll, describe, expect, test } from '@jest/globals';
import type { Client } from './support/client.js';
import { childTitles, fragment, GARDEN, newMap, nodeOf, numbered, overlaps, titles } from './support/maps.js';
import { useSharedServer } from './support/server.js';
import type { Team } from './support/team.js';

const server = useSharedServer();
let team: Team;
let client: Client;

beforeAll(async () => {
  team = await server.team();
  client = await team.key();
});

describe('maps', () => {
  test('are listed nested, pinned first, and found by every word', async () => {
    const { admin } = await server.team();
    const plans = await admin.tool('create_board', { name: 'Plans' });
    await admin.tool('create_board', { name: 'Spring', metaDescription: '100% of the beds', parentBoardId: plans.id });
    const shed = await admin.tool('create_board', { name: 'Shed' });
    await admin.rest('PATCH', `/boards/${shed.id}`, { pinned: true });
    expect((await admin.tool('list_boards')).boards).toMatchObject([
      { name: 'Shed', pinned: true },
      { name: 'Plans', children: [{ name: 'Spring', desc: '100% of the beds' }] },
    ]);
    expect((await admin.tool('list_boards', { search: 'BEDS spring' })).boards).toMatchObject([{ name: 'Spring' }]);
    expect((await admin.rest('GET', '/boards?flat=true')).boards).toMatchObject([
      { name: 'Shed' },
      { name: 'Plans', children: [] },
      { name: 'Spring', parentBoardId: plans.id },
    ]);
    const { cursor } = await admin.rest('GET', '/boards?limit=1');
    expect((await admin.rest('GET', `/boards?cursor=${cursor}`)).boards).toMatchObject([{ name: 'Plans' }]);
  });

  test('an update must change something, and null clears the description', async () => {
    const { id: boardId } = await client.tool('create_board', { name: 'Same', metaDescription: 'Old' });
    expect(await client.refusal('update_board', { boardId, name: 'Same' })).toMatch(/changes nothing/);
    expect(await client.refusal('update_board', { boardId, name: '  ' })).toMatch(/`name` must not be blank/);
    expect(await client.tool('update_board', { boardId, metaDescription: null })).not.toHaveProperty('desc');
  });

  test('move without cycles or passing eight levels, and outlive a deleted parent', async () => {
    const chain = [];
    for (let level = 0; level < 8; level++) {
      chain.push((await client.tool('create_board', { name: `Level ${level}`, parentBoardId: chain.at(-1) })).id);
    }
    expect(await client.refusal('create_board', { name: 'Ninth', parentBoardId: chain[7] })).toMatch(/8 deep/);
    const { id: other } = await client.tool('create_board', { name: 'Other' });
    for (const parentBoardId of [chain[3], other]) {
      expect((await client.request('PATCH', `/boards/${chain[0]}`, { parentBoardId })).status).toBe(422);
    }
    await client.rest('DELETE', `/boards/${chain[1]}`);
    expect((await client.rest('GET', `/boards/${chain[2]}`)).parentBoardId).toBe(chain[0]);
  });

  test('the quota holds when many are created at once', async () => {
    const { admin } = await server.team();
    await admin.rest('PATCH', '/workspace', { maxMapsPerPerson: 2 });
    const replies = await Promise.all(numbered(6).map(({ title }) => admin.call('create_board', { name: title })));
    expect(replies.filter((reply) => !reply.isError)).toHaveLength(2);
    expect(replies.find((reply) => reply.isError).text).toMatch(/2 maps/);
  });

  test('are shared with a member or the workspace, in a role', async () => {
    const [{ boardId, ids }, member] = [await newMap(client), await team.member()];
    const rename = async () => (await member.request('PATCH', `/blocks/${ids.pond}`, { title: 'Lake' })).status;
    expect(await rename()).toBe(404);
    await team.admin.rest('PUT', `/boards/${boardId}/members/${member.userId}`, { role: 'viewer' });
    expect(await rename()).toBe(403);
    expect((await member.tool('list_boards')).boards).toEqual([]);
    expect((await member.tool('list_boards', { shared: true })).boards).toMatchObject([
      { id: boardId, role: 'viewer' },
    ]);
    await team.admin.rest('PUT', `/boards/${boardId}/workspace-access`, { role: 'editor' });
    expect(await rename()).toBe(200);
    expect(await member.refusal('update_board', { boardId, name: 'Mine' })).toMatch(/Only its owner/);
    await team.admin.rest('PUT', `/boards/${boardId}/workspace-access`, { role: null });
    await member.rest('DELETE', `/boards/${boardId}/members/${member.userId}`);
    expect(await rename()).toBe(404);
  });
});

describe('blocks', () => {
  test('the reply reads back what was saved', async () => {
    const { ids } = await newMap(client);
    const update = (patch, more = {}) => client.tool('update_block', { id: ids.beds, patch, ...more });
    expect(await update({ width: 1.5, content: null })).toEqual({ id: ids.beds, width: 64, version: 2 });
    expect(await update({ appendContent: '\n' })).toEqual({ id: ids.beds, contentLength: 15, version: 3 });
    expect(await update({ content: '' }, { return: 'full' })).toMatchObject({ title: 'Beds', content: '' });
    for (const patch of [{}, { parentId: null }, { title: '' }]) {
      expect(await client.refusal('update_block', { id: ids.beds, patch })).toMatch(
        /`patch` is empty: null and "" count as left out.*delete its solid link/,
      );
    }
  });

  test('two clients appending 50 times each lose nothing', async () => {
    const map = await newMap(client);
    const append = async (writer: Client, name: string) => {
      for (let n = 0; n < 50; n++)
        await writer.tool('update_block', { id: map.ids.pond, patch: { appendContent: `${name}${n} ` } });
    };
    await Promise.all([append(client, 'a'), append(team.admin, 'b')]);
    expect(new Set((await nodeOf(map, 'pond')).content.trim().split(' ')).size).toBe(100);
  });

  test('a stale version is a conflict, for a block and for its map', async () => {
    const map = await newMap(client);
    const { boardVersion } = await map.read();
    await client.rest('PATCH', `/blocks/${map.ids.pond}`, { title: 'Lake', version: 1 });
    const stale = await client.request('PATCH', `/blocks/${map.ids.pond}`, { title: 'Puddle', version: 1 });
    expect(stale.body).toMatchObject({ status: 409, currentVersion: 2 });
    expect(
      await client.refusal('apply_map', {
        boardId: map.boardId,
        version: boardVersion,
        document: fragment(numbered(1)),
      }),
    ).toMatch(/is at version/);
    expect((await nodeOf(map, 'pond')).title).toBe('Lake');
  });

  test('re-hanging turns a dashed link to the new parent solid, and refuses a cycle', async () => {
    const map = await newMap(client, GARDEN, [{ source: 'herbs', target: 'pond', kind: 'goal', label: 'near' }]);
    await client.tool('update_block', { id: map.ids.herbs, patch: { parentId: map.ids.pond } });
    expect(await nodeOf(map, 'herbs')).toMatchObject({ parent: map.ids.pond, parentLink: { label: 'near' } });
    expect((await map.read()).edges).toEqual([]);
    expect(await client.refusal('update_block', { id: map.ids.garden, patch: { parentId: map.ids.herbs } })).toMatch(
      /cycle/,
    );
  });

  test('two blocks re-hung under each other at once never form a cycle', async () => {
    const map = await newMap(client);
    const hang = (id, parentId) => client.call('update_block', { id, patch: { parentId } });
    const replies = await Promise.all([hang(map.ids.beds, map.ids.pond), hang(map.ids.pond, map.ids.beds)]);
    expect(replies.filter((reply) => reply.isError)).toHaveLength(1);
    expect((await map.read()).nodes).toHaveLength(4);
  });

  test('a batch applies what it finds, and refuses the fields that only a single update has', async () => {
    const [map, other] = [await newMap(client), await newMap(client)];
    const batch = (...items) => ({ boardId: map.boardId, items });
    const patch = { bgColor: 'teal' };
    expect(
      await client.tool('update_blocks', batch({ id: map.ids.pond, patch }, { id: other.ids.pond, patch })),
    ).toEqual({
      updated: [{ id: map.ids.pond, bgColor: 'teal', version: 2 }],
      missing: [other.ids.pond],
    });
    expect(await client.refusal('update_blocks', batch({ id: map.ids.pond, patch: { appendContent: '!' } }))).toMatch(
      /appendContent/,
    );
  });

  test('a body edit does not read the rest of the map', async () => {
    const map = await newMap(client);
    const statements = await server.statementsOf(() =>
      client.tool('update_block', { id: map.ids.pond, patch: { content: 'Deep' } }),
    );
    expect(statements.filter((sql) => /AS tree|UPDATE block_frames/.test(sql))).toEqual([]);
  });
});

describe('a portal to a map that the reader cannot see', () => {
  async function sharedPortal() {
    const [{ boardId: hidden }, member] = [await newMap(client), await team.member()];
    const map = await newMap(client, [{ ref: 'door', title: 'Door', blockVariant: 'portal', linkedBoardId: hidden }]);
    await team.admin.rest('PUT', `/boards/${map.boardId}/members/${member.userId}`, { role: 'editor' });
    return { map, boardId: map.boardId, id: map.ids.door, hidden, member };
  }

  test('does not show its id, and outlasts their edits', async () => {
    const { map, boardId, id, hidden, member } = await sharedPortal();
    const seen = [
      await member.tool('get_board', { boardId }),
      await member.tool('get_board', { boardId, detail: 'style' }),
      await member.rest('GET', `/blocks/${id}`),
      await member.data(`{ board(id: "${boardId}") { blocks { linkedBoardId } } }`),
      await member.rest('PATCH', `/blocks/${id}`, { title: 'Gate', linkedBoardId: null }),
      await member.rest('PATCH', `/boards/${boardId}/blocks`, { items: [{ id, patch: { bgColor: 'teal' } }] }),
    ];
    expect(JSON.stringify(seen)).not.toContain(hidden);
    expect(await nodeOf(map, 'door')).toMatchObject({ title: 'Gate', linkedBoardId: hidden });
    await client.tool('update_block', { id, patch: { linkedBoardId: null } });
    expect(await nodeOf(map, 'door')).not.toHaveProperty('linkedBoardId');
  });

  test('can be copied as they read it, and is refused by its place when they name it', async () => {
    const { boardId, id, hidden, member } = await sharedPortal();
    await member.tool('apply_map', { boardId, document: await member.tool('get_board', { boardId }) });
    const document = fragment(numbered(2, (n) => ({ linkedBoardId: n ? hidden : boardId })));
    expect(await member.refusal('apply_map', { boardId, document })).toMatch(/^`document.nodes\[1\].linkedBoardId`/);
    expect(await member.refusal('update_block', { id, patch: { linkedBoardId: hidden } })).toMatch(
      /^`patch.linkedBoardId`/,
    );
  });
});

describe('links', () => {
  test('a link made solid again hangs its target back, unless that would close a cycle', async () => {
    const map = await newMap(client, GARDEN, [{ ref: 'up', source: 'herbs', target: 'garden', kind: 'goal' }]);
    const setKind = (id, kind) => client.tool('update_edge', { id, patch: { kind } });
    expect(await setKind(map.edgeIds.up, 'default')).toMatchObject({
      kind: 'goal',
      notice: expect.stringContaining('cycle'),
    });
    await setKind(map.parentLinks.beds, 'goal');
    expect(await childTitles(map)).toEqual(['Pond']);
    await setKind(map.parentLinks.beds, 'default');
    expect(await childTitles(map)).toEqual(['Pond', 'Beds']);
    await client.tool('delete_edge', { id: map.parentLinks.pond });
    expect(titles((await map.read({ depth: 0 })).nodes)).toEqual(['Garden', 'Pond']);
  });

  test('never join two maps, or one pair twice', async () => {
    const [{ ids, parentLinks }, other] = [await newMap(client), await newMap(client)];
    expect(await client.refusal('create_edge', { sourceId: ids.pond, targetId: other.ids.pond })).toMatch(/same map/);
    expect(await client.refusal('create_edge', { sourceId: ids.pond, targetId: ids.garden })).toContain(
      parentLinks.pond,
    );
  });
});

describe('arranging', () => {
  test.each(['right', 'down', 'both-sides', 'radial'])(
    'a map in the shape %s stays clear of overlaps as text grows',
    async (shape) => {
      const map = await newMap(
        client,
        numbered(40, (n) => ({ parent: n ? `n${Math.floor((n - 1) / 3)}` : null })),
      );
      await client.rest('PATCH', `/boards/${map.boardId}`, { shape, linkStyle: 'elbow' });
      await client.tool('update_block', { id: map.ids.n5, patch: { title: 'A much longer title '.repeat(20) } });
      expect(overlaps((await map.read()).nodes)).toEqual([]);
      expect(await client.tool('arrange_board', { boardId: map.boardId })).toEqual({ moved: 0 });
    },
  );

  test('a position holds until links change, and the order that it set holds after', async () => {
    const map = await newMap(client);
    await client.tool('update_block', { id: map.ids.pond, patch: { positionY: -900 } });
    expect((await nodeOf(map, 'pond')).positionY).toBe(-900);
    await client.tool('delete_block', { id: map.ids.herbs });
    expect((await nodeOf(map, 'pond')).positionY).not.toBe(-900);
    expect(await childTitles(map)).toEqual(['Pond', 'Beds']);
  });

  test('siblingOrder takes siblings on the map, or moves nothing', async () => {
    const map = await newMap(client);
    const { garden, beds, pond, herbs } = map.ids;
    const order = (...siblingOrder) => ({ boardId: map.boardId, siblingOrder });
    expect(await client.refusal('arrange_board', order([pond, beds], [garden, herbs]))).toMatch(
      /`siblingOrder\[1\]` do not share/,
    );
    expect(await childTitles(map)).toEqual(['Beds', 'Pond']);
    expect((await client.tool('arrange_board', order([pond, beds]))).moved).toBeGreaterThan(0);
    expect(await childTitles(map)).toEqual(['Pond', 'Beds']);
  });

  test('with self-arranging off, nothing moves until asked, and positions take the offset', async () => {
    const map = await newMap(client);
    await client.rest('PATCH', `/boards/${map.boardId}`, { keepsArranged: false });
    const before = (await map.read()).nodes;
    const nodes = [
      { ref: 'x', title: 'Placed', positionX: 1000, positionY: 5 },
      { ref: 'y', title: 'Loose', parent: map.ids.garden },
    ];
    await client.tool('apply_map', { boardId: map.boardId, document: fragment(nodes), offset: { dx: 10, dy: 20 } });
    const after = (await map.read()).nodes;
    expect(after).toEqual(
      expect.arrayContaining([...before, expect.objectContaining({ positionX: 1010, positionY: 25 })]),
    );
    expect(overlaps(after)).toEqual([]);
    expect((await client.tool('arrange_board', { boardId: map.boardId })).moved).toBeGreaterThan(0);
  });
});

describe('a key seated on a branch', () => {
  test('works inside it, and can neither see nor change what is outside', async () => {
    const map = await newMap(
      client,
      [...GARDEN, { ref: 'mint', title: 'Mint', parent: 'herbs' }],
      [{ ref: 'out', source: 'mint', target: 'pond', kind: 'goal' }],
    );
    const { boardId, ids, parentLinks, edgeIds } = map;
    const seated = await team.key({ branchId: ids.beds });
    const seen = JSON.stringify([
      await seated.tool('get_board', { boardId, branchOf: ids.beds }),
      await seated.tool('get_board', { boardId, detail: 'style' }),
      await seated.data(
        `{ board(id: "${boardId}") { blocks { parentId parent { title } edges { source target } } edges { target } } }`,
      ),
    ]);
    for (const outside of [ids.garden, ids.pond, 'Garden', 'Pond']) expect(seen).not.toContain(outside);

    const before = await map.read();
    const waysOut = [
      ['apply_map', { boardId, document: fragment([{ ref: 'a', title: 'Beside' }]) }],
      ['apply_map', { boardId, document: fragment([{ ref: 'a', title: 'Under', parent: ids.garden }]) }],
      ['update_block', { id: ids.pond, patch: { title: 'Mine' } }],
      ['update_block', { id: ids.herbs, patch: { parentId: ids.pond } }],
      ['create_edge', { sourceId: ids.herbs, targetId: ids.pond }],
      ['update_edge', { id: parentLinks.herbs, patch: { kind: 'goal' } }],
      ['delete_edge', { id: parentLinks.herbs }],
      ['delete_edge', { id: parentLinks.beds }],
      ['delete_edge', { id: edgeIds.out }],
      ...[ids.beds, ids.herbs, ids.mint].map((id) => ['delete_block', { id }]),
      ['arrange_board', { boardId }],
    ];
    for (const [tool, args] of waysOut) await seated.refusal(tool, args);
    expect(await map.read()).toEqual(before);

    const { nodes } = await seated.tool('apply_map', {
      boardId,
      document: fragment([{ ref: 'a', title: 'Sage', parent: ids.herbs }]),
    });
    await seated.tool('update_block', { id: nodes.a, patch: { parentId: ids.beds } });
    await seated.tool('delete_block', { id: nodes.a });
  });
});
