import { expect, test } from '@jest/globals';
import { keyOf, Knowledge, section } from '../support/knowledge.js';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
const PATH = `/knowledge/nodes/${keyOf('api')}`;
const sections = (a: string, b: string) => ({ document: [section('A', a), section('B', b)] });
const textsOf = ({ document }) => document.map(({ children }) => children[0].text);

async function setUp() {
  const team = await server.team();
  const [person, assistant] = [new Knowledge(team.admin), new Knowledge(await team.key())];
  await person.add('api', sections('Old a.', 'Old b.'), { title: 'API' });
  return { person, assistant, stored: async () => textsOf((await team.admin.rest('GET', PATH)).content) };
}
type Scene = Awaited<ReturnType<typeof setUp>>;

const READS: Record<string, (scene: Scene) => Promise<unknown>> = {
  kb_read: ({ assistant }) => assistant.content('api'),
  markdown: ({ assistant }) =>
    assistant.client.text('kb_read', assistant.args('get', { id: 'api', format: 'markdown' })),
  REST: ({ assistant }) => assistant.client.rest('GET', PATH),
  GraphQL: ({ assistant }) => assistant.client.data('{ nodes(query: "api") { nodes { content } } }'),
  async 'each section'({ assistant }) {
    for (const title of ['A', 'B']) await assistant.content('api', { section: title });
  },
  async "a card's context"({ person, assistant }) {
    const { ref } = await person.client.tool('create_slice', { title: 'Card' });
    await person.client.tool('link_items', { from: ref, to: keyOf('api') });
    await assistant.client.text('get_context', { slice: ref });
  },
};

test.each(Object.keys(READS))("after %s, a write keeps another's edit of another section", async (way) => {
  const scene = await setUp();
  await READS[way](scene);
  await scene.person.update('api', sections('Old a.', 'New b.'));
  expect((await scene.assistant.update('api', sections('New a.', 'Old b.'))).notice).toContain('was kept');
  await scene.assistant.add('api', sections('Newer a.', 'Old b.'));
  expect(await scene.stored()).toEqual(['Newer a.', 'New b.']);
});

test.each(['main', 'the branch'])(
  'a read in %s keeps an edit on main through a branch and its merge',
  async (where) => {
    const { person, assistant, stored } = await setUp();
    const branch = await assistant.open();
    await (where === 'main' ? assistant : branch).content('api');
    await person.update('api', sections('Old a.', 'New b.'));
    await branch.update('api', sections('New a.', 'Old b.'));
    await branch.do('merge');
    expect(await stored()).toEqual(['New a.', 'New b.']);
  },
);

test('a collision is refused with the current text, and that is a read', async () => {
  const { person, assistant, stored } = await setUp();
  await assistant.content('api');
  await person.update('api', sections('Their a.', 'Old b.'));
  const content_json = JSON.stringify(sections('Our a.', 'Old b.'));
  expect(await assistant.refusal('update', { id: 'api', content_json })).toContain('Their a.');
  await assistant.write('update', { id: 'api', content_json });
  expect(await stored()).toEqual(['Our a.', 'Old b.']);
});

test('reading one section, or writing one field, is no read of the rest', async () => {
  const { person, assistant, stored } = await setUp();
  await assistant.content('api');
  await person.update('api', sections('Their a.', 'New b.'));
  await assistant.content('api', { section: 'A' });
  await assistant.write('update', { id: 'api', title: 'The API' });
  await assistant.update('api', { fields: { owner: 'Platform' } });
  await assistant.update('api', sections('Our a.', 'Old b.'));
  expect(await stored()).toEqual(['Our a.', 'New b.']);
});

test("a stale copy leaves another's title and fields as they are", async () => {
  const { person, assistant } = await setUp();
  await person.update('api', { fields: { owner: 'Web' } });
  await assistant.content('api');
  await person.update('api', { fields: { owner: 'Platform' } }, { title: 'Public API' });
  await assistant.add('api', { fields: { owner: 'Web' }, ...sections('New a.', 'Old b.') }, { title: 'API' });
  expect(await person.read('get', { id: 'api' })).toMatchObject({
    title: 'Public API',
    content: { fields: { owner: 'Platform' } },
  });
});

test('a caller that has only written a field replaces the document, as one that never read does', async () => {
  const { assistant, stored } = await setUp();
  await assistant.update('api', { fields: { owner: 'Platform' } });
  await assistant.update('api', sections('Our a.', 'Our b.'));
  expect(await stored()).toEqual(['Our a.', 'Our b.']);
});

test('a caller can write again what it has just undone', async () => {
  const { assistant, stored } = await setUp();
  const { client } = assistant;
  await assistant.content('api');
  await assistant.update('api', sections('New a.', 'Old b.'));
  await client.rest('POST', '/changes/undo', { id: (await client.rest('GET', '/changes')).changes[0].id });
  await assistant.update('api', sections('New a.', 'Old b.'));
  expect(await stored()).toEqual(['New a.', 'Old b.']);
});

test("deleting a node is refused once, when that would take another's unread edit with it", async () => {
  const { person, assistant } = await setUp();
  await assistant.content('api');
  await person.update('api', sections('Old a.', 'New b.'));
  expect(await assistant.refusal('delete_node', { id: 'api' })).toContain('New b.');
  await assistant.write('delete_node', { id: 'api' });
});

test('a node that was cut counts as read only once its last part is fetched', async () => {
  const { person, assistant, stored } = await setUp();
  const long = Array.from({ length: 3000 }, (_, n) => `Line ${n} of many.`).join('\n\n');
  await assistant.content('api');
  await person.update('api', sections(long, 'Their b.'));
  const write = () =>
    assistant.client.call(
      'kb_write',
      assistant.args('update', { id: 'api', content_json: JSON.stringify(sections(long, 'Our b.')) }),
    );
  let reply = await assistant.read('get', { id: 'api' });
  expect((await write()).isError).toBe(true);
  for (let next; (next = /id "(\w+)" and part (\d+)/.exec(reply.notice));) {
    reply = await assistant.client.tool('read_more', { id: next[1], part: next[2] });
  }
  await write();
  expect((await stored())[1]).toBe('Our b.');
});

test("a version of a branch's own copy, which has since gone, does not pass for main's of that number", async () => {
  const { person, assistant } = await setUp();
  const branch = await assistant.open();
  const { version } = await branch.update('api', sections('New a.', 'Old b.'));
  await new Knowledge(person.client, branch.branch).update('api', sections('Old a.', 'Old b.'), { version });
  expect((await person.update('api', sections('Old a.', 'New b.'))).version).toBe(version);
  await branch.update('api', { document: [...sections('New a.', 'Old b.').document, section('C', 'C.')] }, { version });
  expect(textsOf(await branch.content('api'))).toEqual(['Old a.', 'New b.', 'C.']);
});
