import { createHash, randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { Knowledge, section } from '../support/knowledge.js';
import { newMap } from '../support/maps.js';
import { useSharedServer } from '../support/server.js';
import { changeOf, personAndAssistant, undo } from './support.js';

const server = useSharedServer();

/** It hardly compresses, and has characters of several bytes and ones that JSON escapes. */
const prose = (seed: string, lines: number) =>
  Array.from({ length: lines }, (_, n) => `${createHash('sha256').update(`${seed}${n}`).digest('hex')} "é🌱"`).join(
    '\n',
  );

async function bytesOf(...changes: string[]) {
  const sql = 'SELECT sum(length(e::text))::int AS bytes FROM change_entries e WHERE change_id = ANY($1)';
  return (await server.sql(sql, [changes]))[0].bytes;
}

async function withBlock(content: string) {
  const people = await personAndAssistant(server);
  const { ids } = await newMap(people.admin, [{ ref: 'log', title: 'Log', content }]);
  const route = `/blocks/${ids.log}`;
  const edit = (patch: object, client = people.ai) =>
    changeOf(client, client.tool('update_block', { id: ids.log, patch }));
  return { ...people, route, edit, body: async () => (await people.admin.rest('GET', route)).content };
}

test('appends cost what they add, and still read and undo whole', async () => {
  const start = prose('start', 600);
  const { admin, all, edit, body } = await withBlock(start);
  const additions = Array.from({ length: 8 }, (_, n) => prose(`line ${n}`, 3));
  const changes: string[] = [];
  for (const appendContent of additions) changes.push(await edit({ appendContent }));
  expect(await bytesOf(...changes)).toBeLessThan(additions.length * 1000);

  const [{ before, after }] = (await admin.rest('GET', `/changes/${changes[1]}`)).edits;
  expect([before, after]).toEqual([
    { content: start + additions[0] },
    { content: start + additions[0] + additions[1] },
  ]);
  const { id } = await undo(admin, all);
  expect(await body()).toBe(start);
  await undo(admin, { id });
  expect(await body()).toBe(start + additions.join(''));
});

test('an edit still reads and undoes after the text was cut short, grew again and was deleted', async () => {
  const first = prose('first', 60);
  const { admin, ai, all, route, edit, body } = await withBlock(first);
  const edited = await edit({ content: first.replace('é', 'è') });
  for (const content of ['Short', 'Shorter', prose('second', 60), prose('third', 60)]) await edit({ content });
  await ai.rest('DELETE', route);
  expect((await admin.rest('GET', `/changes/${edited}`)).edits[0].before).toEqual({ content: first });
  await undo(admin, all);
  expect(await body()).toBe(first);
});

test('a later edit of the text collides, and one that was undone does not', async () => {
  const start = prose('start', 60);
  const { admin, edit, body } = await withBlock(start);
  const [id, later] = [await edit({ appendContent: 'a' }), await edit({ appendContent: 'b' }, admin)];
  expect(await admin.refusal('undo_change', { id })).toContain(later);
  await undo(admin, { id: later });
  await undo(admin, { id });
  expect(await body()).toBe(start);
});

test('a text that was rewritten outside history is never patched into nonsense', async () => {
  const { admin, route, edit, body } = await withBlock(prose('start', 60));
  const id = await edit({ appendContent: 'a' });
  const foreign = `${prose('other', 60)}a`;
  await server.sql('UPDATE blocks SET content = $2 WHERE id = $1', [route.split('/')[2], foreign]);
  expect(await admin.refusal('undo_change', { id })).toMatch(/changed since/);
  expect(await body()).toBe(foreign);
});

test("edits far apart in a card's spec cost little", async () => {
  const { ai } = await personAndAssistant(server);
  const parts = ['a', 'b', 'c'].map((seed) => prose(seed, 200));
  const { id: card } = await ai.rest('POST', '/slices', { title: 'Dig', spec: parts.join('\n') });
  const id = await changeOf(ai, ai.rest('PATCH', `/slices/${card}`, { spec: `First ${parts.join('\nThen ')} last` }));
  expect(await bytesOf(id)).toBeLessThan(2000);
  await undo(ai, { id });
  expect((await ai.rest('GET', `/slices/${card}`)).spec).toBe(parts.join('\n'));
});

test("an edit of a node's section costs little, and is undone under a later edit of another", async () => {
  const { ai } = await personAndAssistant(server);
  const kb = new Knowledge(ai);
  const [a, b] = [prose('a', 150), prose('b', 150)];
  const content = (first: string, second: string) => ({ document: [section('A', first), section('B', second)] });
  await kb.add('api', content(a, b));
  const id = await changeOf(ai, kb.add('api', content(`${a} more`, b)));
  await kb.add('api', content(`${a} more`, `New ${b}`));
  expect(await bytesOf(id)).toBeLessThan(2000);
  await undo(ai, { id });
  expect(await kb.content('api')).toMatchObject(content(a, `New ${b}`));
});

test('the replies kept for retries hold a long text once, and each is repeated exactly', async () => {
  const { ai, route } = await withBlock(prose('start', 600));
  const keys = Array.from({ length: 5 }, () => randomUUID());
  const append = (key: string) =>
    ai.with({ 'idempotency-key': key }).rest('PATCH', route, { patch: { appendContent: key } });
  const replies = [];
  for (const key of keys) replies.push(await append(key));
  const sql = 'SELECT sum(length(r::text))::int AS bytes FROM idempotent_replies r WHERE idempotency_key = ANY($1)';
  expect((await server.sql(sql, [keys]))[0].bytes).toBeLessThan(80_000);
  expect(await Promise.all(keys.map(append))).toEqual(replies);
});
