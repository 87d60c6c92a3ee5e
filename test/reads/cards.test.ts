import { expect, test } from '@jest/globals';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
const SPEC = 'Sign in by link.\n\nSessions last a day.\n\nLog each attempt.';
const BY_PERSON = SPEC.replace('a day', 'a week');
const BY_ASSISTANT = SPEC.replace('by link', 'by passkey');
const BY_BOTH = BY_PERSON.replace('by link', 'by passkey');

async function setUp(fields = {}) {
  const team = await server.team();
  const [person, assistant] = [team.admin, await team.key()];
  const { id, ref } = await person.rest('POST', '/slices', { title: 'Sign-in', spec: SPEC, ...fields });
  const path = `/slices/${id}`;
  const edit = (patch: object) => person.rest('PATCH', path, patch);
  const update = (patch: object) => assistant.call('update_slice', { slice_id: id, ...patch });
  return { team, person, assistant, id, ref, path, edit, update, stored: () => person.rest('GET', path) };
}
type Scene = Awaited<ReturnType<typeof setUp>>;

const READS: Record<string, (scene: Scene) => Promise<unknown>> = {
  get_slice: ({ assistant, ref }) => assistant.text('get_slice', { slice: ref }),
  get_context: ({ assistant, ref }) => assistant.text('get_context', { slice: ref }),
  REST: ({ assistant, path }) => assistant.rest('GET', path),
  'the context over REST': ({ assistant, path }) => assistant.rest('GET', `${path}/context`),
  GraphQL: ({ assistant, ref }) => assistant.data(`{ slice(id: "${ref}") { text: spec } }`),
  'a list over GraphQL': ({ assistant }) => assistant.data('{ slices { slices { spec } } }'),
};

test.each(Object.keys(READS))("after %s, a write keeps another's edit of the same text", async (way) => {
  const scene = await setUp();
  await READS[way](scene);
  await scene.edit({ spec: BY_PERSON });
  expect((await scene.update({ spec: BY_ASSISTANT })).text).toMatch(/"notice":"[^"]*spec/);
  expect((await scene.stored()).spec).toBe(BY_BOTH);
});

const GLANCES: typeof READS = {
  'a list': ({ assistant }) => assistant.text('list_slices'),
  'a search hit': ({ assistant }) => assistant.text('search', { query: 'week' }),
  'other fields over GraphQL': ({ assistant, ref }) => assistant.data(`{ slice(id: "${ref}") { title doneWhen } }`),
  'the row that answers a write': ({ update }) => update({ priority: 'high' }),
  'a context that is cut': ({ assistant, ref }) => assistant.text('get_context', { slice: ref, max_tokens: 60 }),
  'the first page of a long card': ({ assistant, ref }) => assistant.text('get_slice', { slice: ref }),
  "another caller's read": ({ assistant, path }) => assistant.with({ 'throughline-instance': 'b' }).rest('GET', path),
};

test.each(Object.keys(GLANCES))('%s is no read of the spec', async (way) => {
  const tail = '\n\nFiller, and more of it.'.repeat(4000);
  const scene = await setUp({ spec: SPEC + tail });
  await READS.REST(scene);
  await scene.edit({ spec: BY_PERSON + tail });
  await GLANCES[way](scene);
  await scene.update({ spec: BY_ASSISTANT + tail });
  expect((await scene.stored()).spec.slice(0, SPEC.length + 4)).toBe(BY_BOTH);
});

test.each([
  ['nothing more', () => {}],
  ['its first page again', READS.get_slice],
])('a long text counts once its pages have been read to the end, and after another edit %s', async (_case, glance) => {
  const tail = Array.from({ length: 5000 }, (_, line) => `\n\nThis is line ${line}.`).join('');
  const scene = await setUp({ spec: SPEC + tail });
  const { assistant, ref, edit, update, stored } = scene;
  for (let offset: string | undefined = '0'; offset;) {
    offset = /with offset (\d+)/.exec(await assistant.text('get_slice', { slice: ref, offset }))?.[1];
  }
  await edit({ spec: BY_PERSON + tail });
  await glance(scene);
  await update({ spec: BY_ASSISTANT + tail });
  expect((await stored()).spec.slice(0, SPEC.length + 4)).toBe(BY_BOTH);
});

test("a second write from the same stale copy still keeps the other's edit", async () => {
  const scene = await setUp();
  await READS.get_slice(scene);
  await scene.edit({ spec: BY_PERSON });
  await scene.update({ spec: BY_ASSISTANT });
  await scene.update({ spec: BY_ASSISTANT.replace('each attempt', 'failures') });
  expect((await scene.stored()).spec).toBe(BY_BOTH.replace('each attempt', 'failures'));
});

const WRITES: Record<string, (scene: Scene, spec: string) => Promise<string>> = {
  MCP: async ({ update }, spec) => (await update({ spec, priority: 'high' })).text,
  REST: async ({ assistant, path }, spec) => (await assistant.request('PATCH', path, { spec, priority: 'high' })).text,
  async GraphQL({ assistant, ref }, spec) {
    const mutation = `mutation ($spec: String) { updateSlice(id: "${ref}", spec: $spec, priority: high) { id } }`;
    return JSON.stringify(await assistant.graphql(mutation, { spec }));
  },
};

test.each(Object.keys(WRITES))('over %s a collision is refused with the text, and that is a read', async (way) => {
  const scene = await setUp();
  const [theirs, ours] = [SPEC.replace('a day', 'as `doneWhen` says'), SPEC.replace('a day', 'an hour')];
  await READS.get_slice(scene);
  await scene.edit({ spec: theirs });
  const refusal = await WRITES[way](scene, ours);
  expect(refusal).toContain('since you read it');
  expect(refusal).toContain('Sessions last as `doneWhen` says');
  expect(await scene.stored()).toMatchObject({ spec: theirs, priority: 'normal' });
  await WRITES[way](scene, ours);
  expect(await scene.stored()).toMatchObject({ spec: ours, priority: 'high' });
});

test('a refusal that is cut to fit its reply is no read', async () => {
  const scene = await setUp();
  await READS.get_slice(scene);
  await scene.edit({ spec: 'All new. '.repeat(10_000) });
  for (let attempt = 0; attempt < 2; attempt++) expect((await scene.update({ spec: BY_ASSISTANT })).isError).toBe(true);
});

test('tags combine, a stale copy of a field changes nothing, and two new titles collide', async () => {
  const scene = await setUp({ tags: ['auth', 'old'] });
  await READS.get_slice(scene);
  const theirs = { title: 'Passwordless', priority: 'urgent', assignee: scene.team.adminEmail, doneWhen: 'It works' };
  await scene.edit({ ...theirs, tags: ['auth', 'old', 'security'] });
  await scene.update({ title: 'Sign-in', priority: 'normal', assignee: '', done_when: '', tags: ['auth', 'web'] });
  expect(await scene.stored()).toMatchObject({ ...theirs, tags: ['auth', 'security', 'web'] });
  await scene.edit({ title: 'Magic links' });
  expect(await scene.update({ title: 'Log-in' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('Magic links'),
  });
});

test('making a card is a read of it, also for a repeat under its external key', async () => {
  const { person, assistant } = await setUp();
  const { id } = await assistant.tool('create_slice', { title: 'Mine', spec: SPEC, external_key: 'k' });
  await person.rest('PATCH', `/slices/${id}`, { spec: BY_PERSON });
  await assistant.tool('create_slice', { title: 'Mine', spec: BY_ASSISTANT, external_key: 'k' });
  expect((await person.rest('GET', `/slices/${id}`)).spec).toBe(BY_BOTH);
});

test('a caller that never read the card, or sends its version, replaces the text', async () => {
  const scene = await setUp();
  await scene.update({ spec: 'Unread' });
  expect((await scene.stored()).spec).toBe('Unread');
  const { version } = await scene.edit({ spec: BY_PERSON });
  await scene.update({ spec: 'By version', version });
  expect((await scene.stored()).spec).toBe('By version');
});

test('a caller can write again what it has just undone', async () => {
  const { assistant, update, stored } = await setUp();
  await update({ spec: BY_ASSISTANT });
  const { changes } = await assistant.rest('GET', '/changes?limit=1');
  await assistant.rest('POST', '/changes/undo', { id: changes[0].id });
  expect((await stored()).spec).toBe(SPEC);
  await update({ spec: BY_ASSISTANT });
  expect((await stored()).spec).toBe(BY_ASSISTANT);
});

test("a copy that is sent back leaves another's status, and a status that is new or sent alone stands", async () => {
  const scene = await setUp();
  await READS.get_slice(scene);
  await scene.edit({ status: 'dropped' });
  const { text } = await scene.update({ status: 'open', spec: BY_ASSISTANT });
  expect(await scene.stored()).toMatchObject({ status: 'dropped', spec: BY_ASSISTANT });
  expect(text).toMatch(/status was kept/);

  await scene.update({ status: 'open', title: 'Wanted after all' });
  expect((await scene.stored()).status).toBe('open');
  await scene.edit({ status: 'dropped' });
  await scene.update({ status: 'open' });
  expect((await scene.stored()).status).toBe('open');
});
