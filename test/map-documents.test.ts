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

  test('runs as many statements for 250 nodes as for 4', async () => {
    const cost = async (amount: number) => {
      const { boardId } = await newMap(client, [{ ref: 'a', title: 'A' }]);
      const document = fragment(numbered(amount, (n) => ({ parent: n ? 'n0' : null })));
      return (await server.statementsOf(() => client.tool('apply_map', { boardId, document }))).length;
    };
    expect(await cost(250)).toBe(await cost(4));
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
      expect(text.length).toBeLessThanOrEqual(32_000);
      pages.push(JSON.parse(text));
    }
    expect(pages[0]).toMatchObject({ truncated: true, notice: expect.stringContaining('offset') });
    expect(titles(pages.flatMap((page) => page.nodes))).toEqual(titles(numbered(500)));
    expect(pages.flatMap((page) => page.edges)).toHaveLength(1);
    expect(await client.text('get_board', { boardId, format: 'markdown' })).toMatch(/\[Truncated\. .*offset \d+\.\]$/);
  });

  test.each([0, 1])('every link of a hub can be read, with %i blocks after it', async (after) => {
    const { boardId, ids } = await newMap(client, numbered(500));
    const edges = Object.values(ids).map((target) => ({ source: 'hub', target, kind: 'goal', label: 'x'.repeat(200) }));
    await client.tool('apply_map', {
      boardId,
      document: fragment([{ ref: 'hub', title: 'Hub' }, ...numbered(after)], edges),
    });
    const pages = [];
    for (let offset = 0; offset !== undefined; offset = pages.at(-1).nextOffset) {
      for (let edgeOffset = 0; edgeOffset !== undefined; edgeOffset = pages.at(-1).nextEdgeOffset) {
        pages.push(await client.tool('get_board', { boardId, offset, edgeOffset }));
      }
    }
    const whole = await client.rest('GET', `/boards/${boardId}/document`);
    expect(pages.flatMap((page) => page.nodes)).toEqual(whole.nodes);
    expect(pages.flatMap((page) => page.edges)).toEqual(whole.edges);
    expect(await client.text('get_board', { boardId, offset: 500, format: 'markdown' })).toMatch(
      /offset 500 and edgeOffset \d+/,
    );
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
