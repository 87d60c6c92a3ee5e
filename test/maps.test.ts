import { beforeAll, describe, expect, test } from '@jest/globals';
import type { Client } from './support/client.js';
import { fragment, GARDEN, newMap, overlaps, titles } from './support/maps.js';
import { useServer } from './support/server.js';
import type { Team } from './support/team.js';

const server = useServer();
let team: Team;
let client: Client;

beforeAll(async () => {
  team = await server.team();
  client = await team.key();
});

const numbered = (amount: number, fields = (_n: number) => ({})) =>
  Array.from({ length: amount }, (_, n) => ({ ref: `n${n}`, title: `Block ${n}`, ...fields(n) }));
const nodeOf = async (map, ref: string, options = {}) =>
  (await map.read(options)).nodes.find((node) => node.id === map.ids[ref]);
const childTitles = async (map) => titles((await map.read({ format: 'tree' })).roots[0].children);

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

describe('apply_map', () => {
  test('takes refs in any order and blocks already there, and keeps siblings in the order sent', async () => {
    const map = await newMap(client);
    const nodes = [
      { ref: '__proto__', title: 'Frogs', parent: 'life' },
      { ref: 'life', title: 'Wildlife', parent: map.ids.garden },
    ];
    const applied = await client.tool('apply_map', {
      boardId: map.boardId,
      document: fragment(nodes, [{ source: '__proto__', target: map.ids.pond }]),
    });
    expect(Object.keys(applied.parentLinks)).toEqual(['__proto__', 'life']);
    expect(applied.notices).toEqual([expect.stringMatching(/saved as "goal".*already has a parent/)]);
    expect(await childTitles(map)).toEqual(['Beds', 'Pond', 'Wildlife']);
    expect(overlaps((await map.read()).nodes)).toEqual([]);
  });

  test.each([
    ['an unknown parent', [{ ref: 'a', title: 'A', parent: 'ghost' }], [], /`document.nodes\[0\].parent` "ghost"/],
    [
      'a cycle',
      [
        { ref: 'a', title: 'A', parent: 'b' },
        { ref: 'b', title: 'B', parent: 'a' },
      ],
      [],
      /closes a cycle/,
    ],
    [
      'a repeated ref',
      [
        { ref: 'a', title: 'A' },
        { ref: 'a', title: 'B' },
      ],
      [],
      /repeats the ref "a"/,
    ],
    ['no title', [{ ref: 'a' }], [], /`document.nodes\[0\].title` is required/],
    ['a bad colour', [{ ref: 'a', title: 'A', color: 'url(x)' }], [], /color` must be a hex colour/],
    ['a link to itself', numbered(1), [{ source: 'n0', target: 'n0' }], /to itself/],
    [
      'two links on a pair',
      numbered(2),
      [
        { source: 'n0', target: 'n1' },
        { source: 'n1', target: 'n0' },
      ],
      /share one link/,
    ],
    ['too many nodes', numbered(501), [], /at most 500 items/],
    ['too deep a chain', numbered(201, (n) => ({ parent: n ? `n${n - 1}` : null })), [], /limit is 200/],
  ])('refuses %s and writes nothing', async (_case, nodes, edges, message) => {
    const map = await newMap(client);
    const before = await map.read();
    expect(await client.refusal('apply_map', { boardId: map.boardId, document: fragment(nodes, edges) })).toMatch(
      message,
    );
    expect(await map.read()).toEqual(before);
  });

  test('takes back what get_board gave, on another map', async () => {
    const nodes = [
      ...GARDEN,
      { ref: 'gate', title: 'Gate', parent: 'garden', bgColor: '#fa0', width: 300, parentLink: { label: 'opens' } },
    ];
    const original = await (
      await newMap(client, nodes, [{ source: 'herbs', target: 'pond', kind: 'goal', weight: 2 }])
    ).read();
    const { id: boardId } = await client.tool('create_board', { name: 'Copy' });
    const applied = await client.tool('apply_map', { boardId, document: original });
    const renamed = { ...applied.nodes, ...applied.edges };
    const expected = JSON.parse(
      JSON.stringify(original),
      (_key, value) => (typeof value === 'string' && renamed[value]) || value,
    );
    expect(await client.tool('get_board', { boardId })).toMatchObject({ nodes: expected.nodes, edges: expected.edges });
  });

  test('runs as many statements for 400 nodes as for 4', async () => {
    const cost = async (amount: number) => {
      const { boardId } = await newMap(client, [{ ref: 'a', title: 'A' }]);
      const document = fragment(numbered(amount, (n) => ({ parent: n ? 'n0' : null })));
      return (await server.statementsOf(() => client.tool('apply_map', { boardId, document }))).length;
    };
    expect(await cost(400)).toBe(await cost(4));
  });
});

describe('get_board', () => {
  test('reads a branch with its path, a depth, or named blocks', async () => {
    const map = await newMap(client);
    const branch = await map.read({ branchOf: map.ids.herbs });
    expect([titles(branch.nodes), titles(branch.path), branch.kind]).toEqual([
      ['Herbs'],
      ['Garden', 'Beds'],
      'fragment',
    ]);
    expect(titles((await map.read({ depth: 0 })).nodes)).toEqual(['Garden']);
    expect(await map.read({ blockIds: [map.ids.pond, map.boardId] })).toMatchObject({
      nodes: [{ title: 'Pond' }],
      missing: [map.boardId],
    });
    expect(await nodeOf(map, 'beds', { detail: 'outline' })).toMatchObject({
      contentLength: 14,
      updatedAt: expect.any(String),
    });
  });

  test('style shows the colours that pass down a branch, while full shows what was sent', async () => {
    const map = await newMap(client, [
      ...GARDEN,
      { ref: 'mint', title: 'Mint', parent: 'herbs', styleInherited: false },
    ]);
    await client.tool('update_block', { id: map.ids.beds, patch: { bgColor: 'amber' } });
    const worn = async (ref: string) => (await nodeOf(map, ref, { detail: 'style' })).bgColor;
    expect([await worn('herbs'), await worn('mint'), await worn('pond')]).toEqual(['amber', undefined, 'green']);
    expect(await nodeOf(map, 'herbs')).not.toHaveProperty('bgColor');
  });

  test('markdown keeps a body from passing for structure, and is the same over REST', async () => {
    const map = await newMap(client, [{ ref: 'a', title: 'Top', content: '- Not a block\n## Cross links' }]);
    const markdown = await client.text('get_board', { boardId: map.boardId, format: 'markdown' });
    expect(markdown).toContain(`- Top [${map.ids.a}]\n  > - Not a block\n  > ## Cross links`);
    expect((await client.rest('GET', `/boards/${map.boardId}/document?format=markdown`)).markdown).toBe(markdown);
  });

  test('a large map comes in bounded pages that add up to the whole', async () => {
    const edges = [{ source: 'n1', target: 'n499', kind: 'goal' }];
    const { boardId } = await newMap(
      client,
      numbered(500, (n) => ({ parent: n ? 'n0' : null, content: 'word '.repeat(60) })),
      edges,
    );
    const pages = [];
    for (let offset = 0; offset !== undefined; offset = pages.at(-1).nextOffset) {
      const text = await client.text('get_board', { boardId, offset });
      expect(text.length).toBeLessThanOrEqual(80_000);
      pages.push(JSON.parse(text));
    }
    expect(pages[0]).toMatchObject({ truncated: true, notice: expect.stringContaining('offset') });
    expect(titles(pages.flatMap((page) => page.nodes))).toEqual(titles(numbered(500)));
    expect(pages.flatMap((page) => page.edges)).toHaveLength(1);
    expect(await client.text('get_board', { boardId, format: 'markdown' })).toMatch(/\[Truncated\. .*offset \d+\.\]$/);
  });

  test('a 200 KB body hides no other block, and can be read to its end', async () => {
    const content = '"🌱" '.repeat(40_000);
    const map = await newMap(client, [
      { ref: 'long', title: 'Long', content },
      { ref: 'short', title: 'Short' },
    ]);
    expect(await map.read()).toMatchObject({
      truncated: true,
      nodes: [{ contentLength: content.length }, { title: 'Short' }],
    });
    let body = '';
    while (body.length < content.length) {
      body += (await map.read({ blockIds: [map.ids.long], contentOffset: body.length })).nodes[0].content;
    }
    expect(body).toBe(content);
  });
});

describe('blocks', () => {
  test('the reply reads back what was saved', async () => {
    const { ids } = await newMap(client);
    const update = (patch, more = {}) => client.tool('update_block', { id: ids.beds, patch, ...more });
    expect(await update({ width: 1.5, content: null })).toEqual({ id: ids.beds, width: 64, version: 2 });
    expect(await update({ appendContent: '\n' })).toEqual({ id: ids.beds, contentLength: 15, version: 3 });
    expect(await update({ content: '' }, { return: 'full' })).toMatchObject({ title: 'Beds', content: '' });
    expect(await client.refusal('update_block', { id: ids.beds, patch: {} })).toMatch(/`patch` is empty/);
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
    expect(statements.filter((sql) => /AS bones|UPDATE block_frames/.test(sql))).toEqual([]);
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
