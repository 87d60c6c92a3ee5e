import { expect, test } from '@jest/globals';
import type { Client } from './support/client.js';
import { newMap, nodeOf } from './support/maps.js';
import { useSharedServer } from './support/server.js';

const server = useSharedServer();

/** Does the work, and returns the id of its change. */
async function changeOf(client: Client, work: Promise<unknown>): Promise<string> {
  await work;
  return (await client.tool('list_changes', {})).changes[0].id;
}

test('undoing a re-hang turns the link that it used dashed again, the way round that it was', async () => {
  const { admin } = await server.team();
  const map = await newMap(admin);
  const { herbs, pond, beds } = map.ids;
  const link = await admin.rest('POST', '/edges', { sourceId: herbs, targetId: pond, kind: 'goal' });
  const id = await changeOf(admin, admin.tool('update_block', { id: herbs, patch: { parentId: pond } }));
  await admin.tool('undo_change', { id });
  expect(await admin.rest('GET', `/edges/${link.id}`)).toEqual(link);
  expect((await nodeOf(map, 'herbs')).parent).toBe(beds);
});

test('a link does not come back between blocks that were linked again', async () => {
  const { admin } = await server.team();
  const { herbs, pond } = (await newMap(admin)).ids;
  const link = await admin.rest('POST', '/edges', { sourceId: herbs, targetId: pond, kind: 'goal' });
  const id = await changeOf(admin, admin.rest('DELETE', `/edges/${link.id}`));
  const again = await changeOf(admin, admin.rest('POST', '/edges', { sourceId: pond, targetId: herbs, kind: 'goal' }));
  expect(await admin.refusal('undo_change', { id })).toMatch(
    new RegExp(`"Pond" would take a name or a place[^]*${again}`),
  );
});

test('undoing an edit of a body does not read the rest of the map', async () => {
  const { admin } = await server.team();
  const { ids } = await newMap(admin);
  const id = await changeOf(admin, admin.tool('update_block', { id: ids.pond, patch: { content: 'Deep' } }));
  const statements = await server.statementsOf(() => admin.tool('undo_change', { id }));
  expect(statements.filter((sql) => /AS tree|UPDATE block_frames/.test(sql))).toEqual([]);
});

test('an undo nests no map inside itself, and deletes none that has been filled', async () => {
  const { admin } = await server.team();
  const outer = await admin.rest('POST', '/boards', { name: 'Outer' });
  const inner = await admin.rest('POST', '/boards', { name: 'Inner', parentBoardId: outer.id });
  const lifted = await changeOf(admin, admin.rest('PATCH', `/boards/${inner.id}`, { parentBoardId: null }));
  await admin.rest('PATCH', `/boards/${outer.id}`, { parentBoardId: inner.id });
  expect(await admin.refusal('undo_change', { id: lifted })).toMatch(/nested inside itself/);

  const making = admin.rest('POST', '/boards', { name: 'Empty' });
  const made = await changeOf(admin, making);
  await admin.rest('PATCH', `/boards/${outer.id}`, { parentBoardId: (await making).id });
  expect(await admin.refusal('undo_change', { id: made })).toMatch(/has blocks or maps in it/);
});
