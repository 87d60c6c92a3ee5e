import { beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Client } from '../support/client.js';
import { newMap } from '../support/maps.js';
import { WHOLE } from '../support/depth.js';
import { useSharedServer } from '../support/server.js';
import { useStandIn } from '../support/stand-in.js';
import type { Team } from '../support/team.js';
import { exported, importRefusal, importText } from '../support/transfer.js';

const server = useSharedServer();
const outside = useStandIn();
let team: Team;
let admin: Client;
beforeAll(async () => {
  team = await server.team();
  admin = team.admin;
});

/** Each block as `parent > title`, with its body, and the cross links by title. */
async function shapeOf(boardId: string) {
  const { name, nodes, edges } = await admin.tool('get_board', { boardId });
  const titleOf = (id) => nodes.find((node) => node.id === id)?.title;
  return {
    name,
    blocks: nodes.map(({ parent, title }) => (parent ? `${titleOf(parent)} > ${title}` : title)),
    bodies: Object.fromEntries(nodes.filter(({ content }) => content).map(({ title, content }) => [title, content])),
    links: edges.map(({ source, target, label }) => [titleOf(source), titleOf(target), label]),
  };
}
const imported = async (name: string, content: string) => shapeOf((await importText(admin, name, content)).boardId);
const fileOf = async (boardId: string, format: string, client = admin) =>
  Object.entries(await exported(client, `/boards/${boardId}/export?format=${format}`))[0];

test('OPML, saved on Windows, keeps its notes and the attributes that have no home', async () => {
  const opml = `\uFEFF<opml version="2.0"><head><title>Garden</title></head><body>
    <outline TEXT="Beds & borders" _note="Oak&#10;Raised"><outline text="Herbs" xmlUrl="https://example.com/feed"/></outline>
  </body></opml>`.replaceAll('\n', '\r\n');
  expect(await imported('garden.OPML', opml)).toEqual({
    name: 'Garden',
    blocks: ['Beds & borders', 'Beds & borders > Herbs'],
    bodies: { 'Beds & borders': 'Oak\nRaised', Herbs: '- xmlurl: https://example.com/feed' },
    links: [],
  });
});

test('FreeMind has rich text, notes and arrows', async () => {
  const rich = (type, html) => `<richcontent TYPE="${type}"><html><body><p>${html}</p></body></html></richcontent>`;
  const map = `<map><node ID="a" TEXT="Pond &#xd83d;&#xdc38;">${rich('NOTE', 'Keep it <b>shallow</b>')}
    <node ID="b">${rich('NODE', 'Pump')}<arrowlink DESTINATION="c" MIDDLE_LABEL="feeds"/></node><node ID="c" TEXT="Reeds"/>
  </node></map>`;
  expect(await imported('pond.mm', map)).toEqual({
    name: 'pond',
    blocks: ['Pond 🐸', 'Pond 🐸 > Pump', 'Pond 🐸 > Reeds'],
    bodies: { 'Pond 🐸': 'Keep it **shallow**' },
    links: [['Pump', 'Reeds', 'feeds']],
  });
});

test('a canvas hangs what a group holds under it, and keeps a link that leads nowhere as text', async () => {
  const at = (x, size) => ({ x, y: 0, width: size, height: size });
  const nodes = [
    { id: 'g', type: 'group', label: 'Shed', ...at(0, 500) },
    { id: 'a', type: 'text', text: '# Spade\nSharp', ...at(10, 100) },
    { id: 'b', type: 'link', url: 'https://example.com', ...at(900, 100) },
  ];
  const edges = [{ id: 'e', fromNode: 'a', toNode: 'gone' }];
  const report = await importText(admin, 'shed.canvas', JSON.stringify({ nodes, edges }));
  expect(report.remarks).toMatchObject([{ text: expect.stringMatching(/kept as text/) }]);
  expect(await shapeOf(report.boardId)).toMatchObject({
    blocks: ['Shed', 'Shed > Spade', 'https://example.com'],
    bodies: { Spade: 'Sharp\n\n→ gone' },
  });
});

test('an outline is its headings and list items, however they are indented', async () => {
  expect(
    await imported('plan.md', '# Plan\n\nBy May.\n\n```\n- not a block\n```\n\n## Dig\n\n- Mark\n  - Pegs\n'),
  ).toMatchObject({
    blocks: ['Plan', 'Plan > Dig', 'Dig > Mark', 'Mark > Pegs'],
    bodies: { Plan: 'By May.\n\n```\n- not a block\n```' },
  });
  expect((await imported('typed.txt', 'Plan\n\tDig\n\t\tMark\n\tPlant\n')).blocks).toEqual([
    'Plan',
    'Plan > Dig',
    'Dig > Mark',
    'Plan > Plant',
  ]);
});

test('no entity is expanded or fetched', async () => {
  const doctype = `<!DOCTYPE opml [<!ENTITY far SYSTEM "${outside.url}"><!ENTITY big "grown">]>`;
  const { blocks } = await imported('e.opml', `${doctype}<opml><body><outline text="&far; &big;"/></body></opml>`);
  expect([blocks, outside.requests]).toEqual([['&far; &big;'], []]);
});

test.each([
  ['a.opml', '<opml>\n<body>\n<outline text="x">\n</body></opml>', /a\.opml, line 4: It is not well-formed/],
  ['a.mm', '<opml/>', /should begin with <map>/],
  ['a.canvas', '{"nodes": [\n{"id": "a",}]}', /line 2: It is not valid JSON/],
  [
    'a.json',
    '{"version": "mmap.v1", "nodes": [\n{"ref": "a", "title": "A", "parent": "b"}]}',
    /line 2: .*not a node in the file/,
  ],
  ['deep.opml', `<opml><body>${'<outline text="x">'.repeat(5000)}`, /deeper than the 200 levels/],
  ['wide.md', '- x\n'.repeat(20_001), /more than the 20,000 blocks/],
])('%s is refused with its cause, and leaves no map', async (name, content, cause) => {
  const { admin: owner } = await server.team();
  expect(await importRefusal(owner, name, content)).toMatch(cause);
  expect((await owner.tool('list_boards')).boards).toEqual([]);
});

test('an import is undone as one change', async () => {
  const { boardId, change } = await importText(admin, 'plan.md', '- Plan\n  - Dig\n');
  await admin.tool('undo_change', { id: change });
  expect((await admin.request('GET', `/boards/${boardId}`)).status).toBe(404);
});

test('drawings keep text as text, and a seated key exports only its branch', async () => {
  const title = '<script>"]; click n1</script>';
  const map = await newMap(admin, [
    { ref: 'top', title: 'Outside' },
    { ref: 'odd', title, parent: 'top' },
  ]);
  for (const format of ['mermaid', 'svg']) expect((await fileOf(map.boardId, format))[1]).not.toContain('<script>');
  expect(
    Buffer.from((await fileOf(map.boardId, 'png'))[1], 'base64')
      .subarray(1, 4)
      .toString(),
  ).toBe('PNG');
  const seated = await team.key({ branchId: map.ids.odd });
  for (const format of ['opml', 'markdown', 'mermaid', 'canvas']) {
    expect((await fileOf(map.boardId, format, seated))[1]).not.toContain('Outside');
  }
});

const words = fc
  .array(
    fc.constantFrom(
      'pond',
      'Ü',
      '部署',
      '😀',
      '<b>',
      '</b>',
      '&amp;',
      '"',
      '#',
      '-',
      '*',
      '1.',
      '[x](y)',
      '`',
      '\\',
      '>',
    ),
    { minLength: 1, maxLength: 4 },
  )
  .map((parts) => parts.join(' '));
const blocks = fc.array(fc.record({ title: words, lines: fc.array(words, { maxLength: 2 }), parent: fc.nat() }), {
  minLength: 3,
  maxLength: 7,
});

test.each([
  ['mmap', ['name', 'blocks', 'bodies', 'links']],
  ['opml', ['name', 'blocks', 'bodies']],
  ['markdown', ['name', 'blocks', 'bodies']],
  ['canvas', ['blocks', 'bodies', 'links']],
])('%s round-trips %j', (format, held) =>
  fc.assert(
    fc.asyncProperty(blocks, words, async (drawn, label) => {
      const nodes = drawn.map(({ title, lines, parent }, n) => ({
        ref: `n${n}`,
        title: `${title} ${n}`,
        content: lines.join('\n'),
        parent: n > 1 ? `n${parent % n}` : undefined,
      }));
      const edges = held.includes('links') ? [{ source: 'n0', target: 'n1', kind: 'goal', label }] : [];
      const { boardId } = await newMap(admin, nodes, edges);
      const [before, after] = [await shapeOf(boardId), await imported(...(await fileOf(boardId, format)))];
      for (const part of held) expect(after[part]).toEqual(before[part]);
    }),
    { seed: 9, numRuns: WHOLE ? 12 : 3 },
  ),
);
