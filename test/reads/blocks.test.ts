import { expect, test } from '@jest/globals';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
const BODY = '# Plan\n\nStart in May.\n\n> Ask sales.\n\nShip in June.';
const BY_PERSON = BODY.replace('May', 'April');
const BY_ASSISTANT = BODY.replace('June', 'July');
const BY_BOTH = BY_PERSON.replace('June', 'July');

async function setUp({ content = BODY, before = 0 } = {}) {
  const team = await server.team();
  const [person, assistant] = [team.admin, await team.key()];
  const { id: boardId } = await person.rest('POST', '/boards', { name: 'Launch' });
  const others = Array.from({ length: before }, (_, n) => ({
    ref: `n${n}`,
    title: 'Dates',
    content: 'x'.repeat(3000),
  }));
  const document = { version: 'mmap.v1', kind: 'fragment', nodes: [...others, { ref: 'a', title: 'Dates', content }] };
  const id = (await person.rest('POST', `/boards/${boardId}/blocks`, { document })).nodes.a;
  const edit = (patch: object) => person.rest('PATCH', `/blocks/${id}`, patch);
  const update = (patch: object) => assistant.call('update_block', { id, patch });
  return { person, assistant, boardId, id, edit, update, stored: () => person.rest('GET', `/blocks/${id}`) };
}
type Scene = Awaited<ReturnType<typeof setUp>>;

const READS: Record<string, (scene: Scene) => Promise<unknown>> = {
  get_board: ({ assistant, boardId }) => assistant.text('get_board', { boardId }),
  'get_board as a tree': ({ assistant, boardId }) => assistant.text('get_board', { boardId, format: 'tree' }),
  'get_board as markdown': ({ assistant, boardId }) => assistant.text('get_board', { boardId, format: 'markdown' }),
  'markdown over REST': ({ assistant, boardId }) =>
    assistant.rest('GET', `/boards/${boardId}/document?format=markdown`),
  GraphQL: ({ assistant, boardId }) => assistant.data(`{ board(id: "${boardId}") { blocks { content } } }`),
  async "a card's context"({ person, assistant, id }) {
    const { slices } = await person.tool('promote_block', { block_id: id });
    await assistant.text('get_context', { slice: slices[0].ref });
  },
};

test.each(Object.keys(READS))("after %s, a write keeps another's edit of the body", async (way) => {
  const scene = await setUp();
  await READS[way](scene);
  await scene.edit({ content: BY_PERSON });
  expect((await scene.update({ content: BY_ASSISTANT })).text).toMatch(/"notice":"[^"]*body/);
  expect((await scene.stored()).content).toBe(BY_BOTH);
});

test.each([{ detail: 'outline' }, { format: 'json' }, { format: 'markdown' }])(
  'get_board with %j is no read of a body that it leaves out',
  async (options) => {
    const { assistant, boardId, id, edit, update, stored } = await setUp({ before: 30 });
    await assistant.text('get_board', { boardId, blockIds: [id] });
    await edit({ content: BY_PERSON });
    await assistant.text('get_board', { boardId, ...options });
    await update({ content: BY_ASSISTANT });
    expect((await stored()).content).toBe(BY_BOTH);
  },
);

test('a body that was read while it was empty is not overwritten either', async () => {
  const scene = await setUp({ content: '' });
  await READS.get_board(scene);
  await scene.edit({ content: 'From the person.' });
  await scene.update({ content: 'From the assistant.' });
  expect((await scene.stored()).content).toContain('From the person.');
});

test('one collision refuses a whole batch, and names the block', async () => {
  const scene = await setUp({ before: 1 });
  const { assistant, boardId, id } = scene;
  const [other] = (await assistant.tool('get_board', { boardId })).nodes;
  await scene.edit({ title: 'Schedule' });
  const items = [other.id, id].map((blockId) => ({ id: blockId, patch: { title: 'Timing' } }));
  expect(await assistant.refusal('update_blocks', { boardId, items })).toMatch(new RegExp(`${id}.*Schedule`, 's'));
  expect((await scene.person.rest('GET', `/blocks/${other.id}`)).title).toBe('Dates');
});

test('a caller has read the blocks that it added, what it appended, and what its own undo put back', async () => {
  const { person, assistant, boardId } = await setUp();
  const document = { version: 'mmap.v1', kind: 'fragment', nodes: [{ ref: 'b', title: 'Mine', content: BODY }] };
  const id = (await assistant.tool('apply_map', { boardId, document })).nodes.b;
  const update = (patch: object) => assistant.tool('update_block', { id, patch, return: 'id' });
  await update({ title: 'Ours' });
  await assistant.rest('POST', '/changes/undo', { id: (await assistant.rest('GET', '/changes')).changes[0].id });
  await person.rest('PATCH', `/blocks/${id}`, { content: BY_PERSON });
  await update({ appendContent: '\n\nA draft.' });
  await update({ title: 'Ours', content: `${BY_ASSISTANT}\n\nFinal.` });
  expect(await person.rest('GET', `/blocks/${id}`)).toMatchObject({ title: 'Ours', content: `${BY_BOTH}\n\nFinal.` });
});

test('reading an unchanged map again records nothing', async () => {
  const scene = await setUp();
  const recording = async () =>
    (await server.statementsOf(() => READS.get_board(scene))).filter((sql) => /readings/.test(sql));
  expect(await recording()).toHaveLength(1);
  expect(await recording()).toEqual([]);
});

test("deleting a block is refused once, when that would take another's unread edit with it", async () => {
  const scene = await setUp();
  await READS.get_board(scene);
  await scene.edit({ content: BY_PERSON });
  expect(await scene.assistant.refusal('delete_block', { id: scene.id })).toContain(BY_PERSON);
  await scene.assistant.tool('delete_block', { id: scene.id });
});

test.each(['get_board', 'REST'])("a copy from %s that is sent back leaves another's place and look", async (way) => {
  const { person, assistant, boardId, id, edit, update, stored } = await setUp({ before: 2 });
  await person.rest('PATCH', `/boards/${boardId}`, { keepsArranged: false });
  const [first, second] = (await person.rest('GET', `/boards/${boardId}/document`)).nodes;
  const copy = { parentId: first.id, positionX: 900, positionY: 900, color: 'red' };
  await edit(copy);
  await (way === 'REST' ? assistant.rest('GET', `/blocks/${id}`) : assistant.text('get_board', { boardId }));
  const byPerson = { parentId: second.id, positionX: 1500, positionY: 900, color: 'blue', bgColor: 'sky' };
  await edit(byPerson);

  const { text } = await update({ ...copy, bgColor: null, title: 'Days' });
  expect(await stored()).toMatchObject({ ...byPerson, title: 'Days' });
  expect(text).toMatch(/"notice":"[^"]*look and place was kept/);
});

test('a place or look stands if it is new or all that is sent, and never hinders a deletion', async () => {
  const { person, assistant, boardId, id, edit, update, stored } = await setUp();
  await person.rest('PATCH', `/boards/${boardId}`, { keepsArranged: false });
  await edit({ color: 'red', positionX: 10, positionY: 10 });
  await assistant.rest('GET', `/blocks/${id}`);
  await edit({ color: 'blue' });
  await update({ color: 'red' });
  expect((await stored()).color).toBe('red');
  await edit({ color: 'blue', positionX: 500, positionY: 500 });
  const moved = { color: 'green', positionX: 10, positionY: 80 };
  await update(moved);
  expect(await stored()).toMatchObject(moved);
  await edit({ color: 'blue' });
  await assistant.rest('DELETE', `/blocks/${id}`);
});

test('blocks that the layout has moved are not recorded again', async () => {
  const { person, assistant, boardId } = await setUp({ before: 2 });
  const read = () => assistant.rest('GET', `/boards/${boardId}/document`);
  const before = await read();
  await person.rest('PATCH', `/boards/${boardId}`, { shape: 'down' });
  let after;
  const statements = await server.statementsOf(async () => (after = await read()));
  expect(after.nodes).not.toEqual(before.nodes);
  expect(statements.filter((sql) => /readings/.test(sql))).toEqual([]);
});
