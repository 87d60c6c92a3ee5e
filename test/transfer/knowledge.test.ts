import { beforeEach, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Client } from '../support/client.js';
import { markdown, section } from '../support/knowledge.js';
import { slowTest, WHOLE } from '../support/depth.js';
import { useSharedServer } from '../support/server.js';
import { countsOf, exported, importRefusal, importText, uploadFolder } from '../support/transfer.js';

const server = useSharedServer();
let client: Client;

const newClient = async () => (await server.team()).key();
const route = (key: string) => {
  const [source, kind, ...id] = key.split('/');
  return `/knowledge/nodes/${source}/${kind}/${encodeURIComponent(id.join('/'))}`;
};
const node = (key: string, from = client) => from.rest('GET', route(key));
const linksFrom = async (key: string) =>
  (await client.rest('GET', `${route(key)}/links`)).links
    .filter(({ direction }) => direction === 'out')
    .map((link) => `${link.relation} ${link.node.key}`);
const importFolder = async (files: Record<string, string>, into = client) =>
  into.rest('POST', '/imports', { upload: await uploadFolder(into, files, 'Vault') });
const remarksOf = ({ remarks }) => remarks.map(({ text }) => text).join('\n');
const entity = (name: string, ...observations: string[]) =>
  JSON.stringify({ type: 'entity', name, entityType: 'person', observations });
const relation = (from: string, relationType: string, to: string) =>
  JSON.stringify({ type: 'relation', from, to, relationType });
const importMemory = (...lines: string[]) => importText(client, 'memory.jsonl', lines.join('\n'));

beforeEach(async () => {
  client = await newClient();
});

test('decision records become decisions with their supersession, and come back from an export', async () => {
  const record = (title: string, status: string) =>
    `# ${title}\n\nDate: 2024-03-01\n\n## Status\n\n${status}\n\n## Decision\n\nSo be it.`;
  const files = {
    '0001-floats.md': record('1. Use floats', 'Superseded by [2. Use cents](0002-cents.md)'),
    '0002-cents.md': record('2. Use cents', 'Accepted\n\nSupersedes [1. Use floats](0001-floats.md)'),
  };
  const report = await importFolder(files);
  expect([report.format, report.remarks]).toEqual(['decisions', []]);
  expect(await node('vault/decision/0002-cents')).toMatchObject({
    title: 'Use cents',
    content: { fields: { date: '2024-03-01' }, document: [{ title: 'Status' }, section('Decision', 'So be it.')] },
  });
  expect(await linksFrom('vault/decision/0002-cents')).toEqual(['supersedes vault/decision/0001-floats']);
  expect((await importFolder(files)).change).toBeNull();
  expect(await importFolder(await exported(client, '/exports/knowledge'))).toMatchObject({
    format: 'notes',
    change: null,
  });
});

describe('notes', () => {
  test('become documents, with their folders, properties and links', async () => {
    const report = await importFolder({
      'Home.md': [
        '---\ntags: [start, team]\nversion: 1.10\nparent: [[Roadmap]]\n---\n# Welcome',
        '[[roadmap#Q1|the plan]], [[PG]], ![[Roadmap]], ![[logo.png]], [[Someday]], [[#Flow]], [it](tech/My%20Queue.md)',
        '`[[Not]]` \\[[Nor]] [[1]](https://example.com)\n\n```\n[[Never]]\n# No heading\n```\n\n## Flow\n\n```mermaid\ngraph TD\n```',
      ].join('\n\n'),
      'Roadmap.md': '\uFEFF---\r\ntitle: a: b\r\n---\r\nSoon',
      'tech/Postgres.md': '---\naliases:\n  - PG\n---\n',
      'tech/My Queue.md': '| a |\n| - |\n| [[Postgres\\|db]] |',
      '.obsidian/x.md': '',
    });
    expect(countsOf(report)).toMatchObject({
      node: { created: 5 },
      pointer: { created: 1 },
      file: { skipped: 1 },
      attachment: { skipped: 1 },
    });
    expect(await linksFrom('vault/note/Home')).toEqual([
      'embeds vault/note/Roadmap',
      ...['Roadmap', 'Someday', 'tech/My Queue', 'tech/Postgres'].map((id) => `links-to vault/note/${id}`),
      'parent vault/note/Roadmap',
    ]);
    expect(await linksFrom('vault/note/tech/My Queue')).toEqual(['links-to vault/note/tech/Postgres']);
    expect(await linksFrom('vault/folder/tech')).toHaveLength(2);
    const { title, content } = await node('vault/note/Home');
    expect([title, content.fields]).toEqual(['Welcome', { tags: 'start, team' }]);
    expect(content.document.slice(1)).toEqual([
      section('Flow', { type: 'mermaid', text: 'graph TD' }),
      section('Properties', '- version: 1.10\n- parent: [[Roadmap]]'),
    ]);
    expect((await node('vault/note/Roadmap')).content.document).toEqual([
      markdown('Soon'),
      section('Front matter', '```\ntitle: a: b\n```'),
    ]);
  });

  slowTest('may be one file, within the limit of a node', async () => {
    await importText(client, 'Idea.md', 'Text', { format: 'notes' });
    expect((await node('notes/note/Idea')).content.document).toEqual([markdown('Text')]);
    expect(await importRefusal(client, 'Big.md', 'x'.repeat(500_001), { format: 'notes' })).toMatch(
      /500,000 characters/,
    );
  });
});

describe('a Backstage catalog', () => {
  const head = (kind: string, name: string) =>
    `apiVersion: backstage.io/v1alpha1\nkind: ${kind}\nmetadata:\n  name: ${name}\n`;

  test('gives nodes, links and pointers, which a later file fills in', async () => {
    const report = await importText(
      client,
      'catalog-info.yaml',
      [
        `${head('Component', 'shop')}spec:\n  owner: ops/Night\n  consumesApis: [Orders]\n  dependsOn: [resource:default/db]\n`,
        `${head('API', 'orders')}spec:\n  type: openapi\n  definition:\n    $text: ./orders.json\n`,
        `${head('Location', 'all')}spec:\n  targets: [./more.yaml]\n`,
        '',
      ].join('---\n'),
    );
    expect(countsOf(report)).toMatchObject({ node: { created: 3 }, pointer: { created: 2 }, link: { created: 3 } });
    expect(remarksOf(report)).toMatch(/orders.json" was not fetched[^]*more.yaml" was not fetched/);
    expect(await linksFrom('backstage/component/shop')).toEqual([
      'consumes backstage/api/orders',
      'depends-on backstage/resource/db',
      'owned-by backstage/group/ops/night',
    ]);
    expect((await node('backstage/resource/db')).content).toBeNull();
    await importText(client, 'db.yml', `${head('Resource', 'db')}spec:\n  type: database`);
    expect((await node('backstage/resource/db')).content).toEqual({ fields: { type: 'database' } });
  });

  test.each([
    [`${head('API', 'a')}---\n${head('API', 'A')}`, /line 6: backstage\/api\/a is already defined, at line 1/],
    [`${head('API', 'a')}  name: b`, /line 5: .*"name" is there twice/],
    [`${head('API', 'a')}spec: &loop\n  again: *loop`, /not valid YAML/],
    [head('API', ''), /no `metadata.name`/],
    ['services: {}', /no Backstage entity/],
  ])('that is faulty is refused whole', async (text, sentence) => {
    expect(await importRefusal(client, 'c.yaml', text)).toMatch(sentence);
    expect((await client.rest('GET', '/knowledge')).counts.nodes).toBe(0);
  });
});

describe('a memory file', () => {
  test('keeps the rules of links, and names a bad line', async () => {
    const report = await importText(
      client,
      'memory.json',
      [
        entity('A', 'x\0'),
        entity('A\u00A0', 'y'),
        ...['AB', 'BA', 'CB', 'AA'].map(([from, to]) => relation(from, 'Contains', to)),
      ].join('\r\n'),
    );
    expect(countsOf(report)).toMatchObject({
      node: { created: 1 },
      pointer: { created: 2 },
      link: { created: 1, skipped: 3 },
    });
    expect((await node('memory/entity/A')).content.document).toEqual([section('Observations', '- x\uFFFD\n- y')]);
    expect(await importRefusal(client, 'm.jsonl', `${entity('A')}\n{"type`)).toMatch(/line 2: It is not valid JSON/);
  });

  test('takes as many statements for 200 entities as for 2', async () => {
    const statementsFor = async (length: number) => {
      client = await newClient();
      const lines = Array.from({ length }, (_, n) => [entity(`e${n}`), relation(`e${n}`, 'contains', `e${n + 1}`)]);
      return (await server.statementsOf(() => importMemory(...lines.flat()))).length;
    };
    expect(await statementsFor(200)).toBe(await statementsFor(2));
  });
});

describe('importing again', () => {
  const first = [
    entity('A', 'old'),
    entity('B', 'old'),
    entity('C'),
    relation('A', 'knows', 'B'),
    relation('B', 'knows', 'A'),
  ];

  test('updates in place, and leaves what was edited or deleted here', async () => {
    await importMemory(...first);
    expect((await importMemory(...first)).change).toBeNull();
    await client.rest('PATCH', route('memory/entity/A'), { title: 'Ada' });
    await client.rest('PATCH', route('memory/entity/B'), { content: { document: [section('Observations', 'mine')] } });
    await client.rest('DELETE', route('memory/entity/C'));
    const report = await importMemory(entity('A', 'new'), entity('B', 'new'), entity('C'), relation('B', 'knows', 'A'));
    expect(countsOf(report)).toEqual({ node: { updated: 1, skipped: 2 }, link: { updated: 1, unchanged: 1 } });
    expect(remarksOf(report)).toMatch(
      /A was edited here.*title[^]*B was edited here.*Observations[^]*C was deleted here/,
    );
    expect(await node('memory/entity/A')).toMatchObject({
      title: 'Ada',
      content: { document: [section('Observations', '- new')] },
    });
    expect((await node('memory/entity/B')).content.document).toEqual([section('Observations', 'mine')]);
    expect(await linksFrom('memory/entity/A')).toEqual([]);
  });

  test('works after an undo, which takes back the types and sources too', async () => {
    const before = await client.rest('GET', '/knowledge');
    const undo = ({ change }) => client.rest('POST', '/changes/undo', { id: change });
    await undo(await importMemory(...first));
    expect(await client.rest('GET', '/knowledge')).toEqual(before);
    await importMemory(...first);
    const second = [entity('A', 'new'), entity('D')];
    await undo(await importMemory(...second));
    expect(countsOf(await importMemory(...second)).node).toEqual({ created: 1, updated: 1 });
  });
});

describe('an export', () => {
  const awkward = fc.constantFrom(
    '# Not a section',
    '```',
    '---',
    '\r\n',
    '\n',
    '\n\n',
    ' ',
    '[[x]]',
    'é😀',
    ': ',
    '"',
    '1.0',
    '\u2028',
    'Plain',
  );
  const text = fc.array(fc.oneof(awkward, fc.string()), { maxLength: 4 }).map((parts) => parts.join(''));
  const name = text.map((value) => `n${value}`.replaceAll(/\s+/g, ' ').trim());
  const fragment = fc.record({
    type: fc.constantFrom('markdown', 'mermaid', 'plantuml', 'wireframe'),
    text: text.map((value) => `${value}.`),
  });
  const sectionOf = (child) =>
    fc.record({ type: fc.constant('section'), title: name, children: fc.array(child, { maxLength: 3 }) });
  const prose = fc.oneof(
    fc.record({
      document: fc.array(fc.oneof(fragment, sectionOf(fc.oneof(fragment, sectionOf(fragment)))), { maxLength: 3 }),
    }),
    fc.record({ body: text }),
  );
  const fields = fc.record({
    owner: text,
    size: fc.double({ noNaN: true, noDefaultInfinity: true }),
    live: fc.boolean(),
  });
  const nodes = fc.uniqueArray(
    fc.record({ id: fc.oneof(name, fc.constantFrom('con', 'A', 'a', '../up')), title: name, fields, prose }),
    {
      selector: ({ id }) => id,
      minLength: 8,
      maxLength: 12,
    },
  );

  test('imports into an empty workspace as it was', async () => {
    const roundTrip = fc.asyncProperty(nodes, async (drafts) => {
      const [from, into] = [await newClient(), await newClient()];
      await from.rest('POST', '/knowledge/personas', { name: 'Support', description: 'Answers\nusers' });
      const typeFields = { owner: 'Owner', size: { type: 'number' }, live: { type: 'boolean' } };
      await from.rest('POST', '/knowledge/types', { id: 'component', persona: 'support', fields: typeFields });
      await from.rest('PUT', route('github/issue/a/b#1'), { uri: 'https://example.com/1' });
      await from.rest('PUT', route('manual/feature/pay'), {});
      await from.rest('PUT', `${route('manual/feature/pay')}/state`, { state: 'in-progress' });
      for (const { id, title, ...draft } of drafts) {
        await from.rest('PUT', route(`manual/component/${id}`), {
          title,
          content: { fields: draft.fields, ...draft.prose },
        });
        await from.rest('POST', `${route('manual/feature/pay')}/links`, {
          dstKind: 'component',
          dstId: id,
          relation: title,
        });
      }
      const files = await exported(from, '/exports/knowledge?limit=5');
      const paths = Object.keys(files);
      expect(new Set(paths.filter((path) => !path.startsWith('_')).map((path) => path.toLowerCase())).size).toBe(
        drafts.length + 2,
      );
      expect(paths.filter((path) => !/^([\p{L}\p{N}_~-]+\/)+[\p{L}\p{N}_~-]+\.md$/u.test(path))).toEqual([]);
      expect((await importFolder(files, into)).remarks).toEqual([]);
      // Each file carries a fingerprint of the stored node, so equal files mean equal nodes.
      expect(await exported(into, '/exports/knowledge')).toEqual(files);
      expect((await importFolder(files, from)).change).toBeNull();
    });
    await fc.assert(roundTrip, { seed: 22, numRuns: WHOLE ? 3 : 1, endOnFailure: true });
  });

  test('can be edited and brought back, state included', async () => {
    await client.rest('PUT', route('manual/feature/pay'), { content: { document: [section('Goal', 'Cards')] } });
    const { 'manual/feature/pay.md': file } = await exported(client, '/exports/knowledge');
    await importFolder({ 'pay.md': file.replace('Cards', 'Cash').replace('planned', 'done') });
    expect(await node('manual/feature/pay')).toMatchObject({
      state: 'done',
      moves: [{ from: 'planned', to: 'done' }],
      content: { document: [section('Goal', 'Cash')] },
    });
  });

  test('of a branch shows what the branch sees', async () => {
    const { id: branch } = await client.rest('POST', '/knowledge/branches', { name: 'draft' });
    await client.rest('PUT', route('manual/guideline/new'), { branch });
    expect(Object.keys(await exported(client, `/exports/knowledge?branch=${branch}`))).toContain(
      'manual/guideline/new.md',
    );
    expect(Object.keys(await exported(client, '/exports/knowledge'))).not.toContain('manual/guideline/new.md');
  });
});
