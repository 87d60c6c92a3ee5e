import { describe, expect, jest, test } from '@jest/globals';
import { Executor } from '../../src/core/index.js';
import { keyOf, Knowledge, markdown, section } from '../support/knowledge.js';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
const PATH = `/knowledge/nodes/${keyOf('api')}`;
const TEXT = '## A\n\nOld a.\n\n### Deep\n\nOld deep.\n\n## B\n\nOld b.';

async function setUp() {
  const team = await server.team();
  const [person, assistant] = [new Knowledge(team.admin), new Knowledge(await team.key())];
  await person.add('api', { fields: { owner: 'Ops' } }, { title: 'API', markdown: TEXT, paths: ['src/api'] });
  const stored = async () => (await team.admin.rest('GET', `${PATH}/markdown`)).markdown;
  return { person, assistant, stored };
}
const edit = (kb: Knowledge, name: string, text: string) =>
  kb.write('update', { id: 'api', section: name, markdown: text });

describe('markdown', () => {
  test('becomes sections and diagrams, and leaves the fields', async () => {
    const { person } = await setUp();
    await person.write('add_node', { id: 'api', markdown: 'First.\r\n## Diagram\r\n```mermaid\r\ngraph TD\r\n```' });
    expect(await person.content('api')).toEqual({
      fields: { owner: 'Ops' },
      document: [markdown('First.'), section('Diagram', { type: 'mermaid', text: 'graph TD' })],
    });
  });

  test('that was read, with its links, is written back unchanged, and edited in place', async () => {
    const { assistant, stored } = await setUp();
    await assistant.add('db');
    await assistant.link('api', 'uses', 'db');
    const shown = await assistant.client.text('kb_read', assistant.args('get', { id: 'api', format: 'markdown' }));
    expect(shown).toContain(`- uses ${keyOf('db')} "db"`);
    for (const action of ['update', 'add_node'])
      expect((await assistant.write(action, { id: 'api', markdown: shown })).outcome).toBe('unchanged');
    await assistant.write('update', { id: 'api', markdown: shown.replace('Old b', 'New b') });
    expect(await stored()).toBe(TEXT.replace('Old b', 'New b'));
  });

  test.each([undefined, 'Deep', 'A'])("of a section keeps others' edits, after a read of %s", async (read) => {
    const { person, assistant, stored } = await setUp();
    await assistant.content('api', { section: read });
    await edit(person, 'B', 'New b.');
    await edit(assistant, '1.1', 'New deep.');
    expect(await stored()).toBe(TEXT.replace('Old b', 'New b').replace('Old deep', 'New deep'));
    await person.content('api');
    await edit(person, 'Deep', 'Their deep.');
    expect(await assistant.refusal('update', { id: 'api', section: 'Deep', markdown: 'My deep.' })).toMatch(
      /collides.*Their deep/s,
    );
  });

  test('adds a section, but not over one that someone else has added', async () => {
    const { person, assistant, stored } = await setUp();
    await assistant.content('api');
    expect((await edit(person, 'C', 'Theirs.')).notice).toBe('Added the section "C".');
    expect(await assistant.refusal('update', { id: 'api', section: 'C', markdown: 'Mine.' })).toContain('Theirs.');
    expect(await stored()).toBe(`${TEXT}\n\n## C\n\nTheirs.`);
  });

  test('keeps the identity of a section through a rename, so that a branch merges into it', async () => {
    const { person, assistant, stored } = await setUp();
    const branch = await assistant.open();
    await edit(branch, 'B', 'New b.');
    await person.write('update', { id: 'api', markdown: TEXT.replace('## B', '## Renamed') });
    await branch.do('merge');
    expect(await stored()).toBe(TEXT.replace('B\n\nOld b', 'Renamed\n\nNew b'));
  });

  test('from an editor merges with edits since the text that it began with, whatever its caller has read', async () => {
    const { person, assistant, stored } = await setUp();
    const { node } = await person.client.data('{ node(kind: "component", id: "api") { version markdown } }');
    await edit(assistant, 'B', 'New b.');
    await person.content('api');
    const mine = { version: node.version, markdown: TEXT.replace('Old a', 'New a'), baseMarkdown: node.markdown };
    const fields = Object.entries(mine).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
    const { saveNode } = await person.client.data(
      `mutation { saveNode(kind: "component", id: "api", ${fields}) { markdown } }`,
    );
    expect(saveNode.markdown).toBe(TEXT.replace('Old a', 'New a').replace('Old b', 'New b'));
    for (const more of [{ markdown: TEXT.replace('Old b', 'My b') }, { baseMarkdown: undefined }, { title: 'Mine' }])
      expect((await person.client.http('PATCH', `/api/v1${PATH}`, { ...mine, ...more })).status).toBe(409);
    expect(await stored()).toBe(saveNode.markdown);
  });

  test('is of the version beside it, though the node changes before the nested fields are loaded', async () => {
    const { person, assistant, stored } = await setUp();
    const { consult } = Executor.prototype;
    const spy = jest.spyOn(Executor.prototype, 'consult').mockImplementation(async function (...call) {
      if (call[0].name === 'markdown') await edit(assistant, 'B', 'New b.');
      return consult.apply(this, call);
    });
    const { node } = await person.client
      .data('{ node(kind: "component", id: "api") { version markdown } }')
      .finally(() => spy.mockRestore());
    expect(node).toEqual({ version: 1, markdown: TEXT });
    expect(await stored()).toContain('New b.');
  });

  test('is the whole document, even beside one section of the content', async () => {
    const { person } = await setUp();
    const { node } = await person.client.data('{ node(kind: "component", id: "api", section: "B") { markdown } }');
    expect(node.markdown).toBe(TEXT);
  });

  test('is refused where it is unclear, and a blank one wipes nothing', async () => {
    const { person, stored } = await setUp();
    const refusal = (more: object) => person.refusal('update', { id: 'api', ...more });
    expect(await refusal({ section: 'A' })).toContain('`section` needs `markdown`');
    expect(await refusal({ section: '7', markdown: 'x' })).toContain('Its sections are: 1 A, 1.1 Deep, 2 B');
    expect(await refusal({ markdown: 'x', content_json: '{"body":"y"}' })).toContain('not both');
    await person.write('update', { id: 'api', title: 'New', markdown: '', section: '' });
    expect(await stored()).toBe(TEXT);
  });
});

describe('add_nodes', () => {
  const batch = (nodes: object[]) => ({ action: 'add_nodes', nodes_json: JSON.stringify(nodes) });
  const notes = Array.from({ length: 8 }, (_, n) => ({
    kind: 'decision',
    id: `note-${n}`,
    markdown: `# Note ${n}\n\n## Decision\n\nDo ${n}.`,
    paths: [`src/${n}.ts`],
    links: [{ to: `note-${(n + 1) % 8}` }, { to: keyOf('api'), relation: 'governs' }],
  }));

  test('puts an entry inside its parent, or writes nothing', async () => {
    const { assistant } = await setUp();
    const inside = (parent: string) => batch([{ kind: 'folder', id: 'inner', parent }]);
    await expect(assistant.client.tool('kb_write', inside(keyOf('gone')))).rejects.toThrow('parent');
    expect((await assistant.read('status')).counts).toEqual({ nodes: 1, links: 0 });
    await assistant.client.tool('kb_write', inside(keyOf('api')));
    expect((await assistant.read('get', { kind: 'folder', id: 'inner' })).links).toMatchObject([
      { relation: 'contains', direction: 'in', item: keyOf('api') },
    ]);
  });

  test('records eight linked notes in one call, which one undo takes back', async () => {
    const { assistant } = await setUp();
    expect(await assistant.client.tool('kb_write', batch(notes))).toMatchObject({ nodes: { length: 8 }, links: 16 });
    expect(await assistant.read('get', { kind: 'decision', id: 'note-0' })).toMatchObject({
      title: 'Note 0',
      paths: ['src/0.ts'],
      content: { document: [section('Decision', 'Do 0.')] },
      links: [
        { relation: 'governs', direction: 'out', item: keyOf('api'), title: 'API' },
        { direction: 'in', item: keyOf('note-7', 'decision') },
        { direction: 'out', item: keyOf('note-1', 'decision') },
      ],
    });
    const { changes } = await assistant.client.tool('list_changes');
    await assistant.client.tool('undo_change', { id: changes[0].id });
    expect((await assistant.read('status')).counts).toEqual({ nodes: 1, links: 0 });
  });

  test('writes nothing if an entry is at fault, and names it', async () => {
    const { assistant } = await setUp();
    const refusal = (last: object) =>
      assistant.client.refusal('kb_write', batch([...notes, { kind: 'component', id: 'x', ...last }]));
    expect(await refusal({ kind: 'web-service' })).toMatch(/`nodes_json\[8]` \("x"\): .*base_url/);
    expect(await refusal({ links: [{ to: 'component/gone' }] })).toMatch(/`nodes_json\[8].links\[0]`.*no node/);
    expect(await refusal(notes[2])).toContain('the same node as `nodes_json[2]`');
    expect(await refusal({ text: 'x' })).toContain('`nodes_json[8]` has no field "text"');
    expect(await assistant.client.refusal('kb_write', batch(Array(101).fill(notes[0])))).toContain('100');
    expect((await assistant.read('status')).counts).toEqual({ nodes: 1, links: 0 });
  });
});
