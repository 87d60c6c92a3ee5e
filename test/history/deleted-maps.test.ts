import { randomUUID } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { newMap } from '../support/maps.js';
import { useSharedServer } from '../support/server.js';
import { changeOf, personAndAssistant, undo } from './support.js';

const server = useSharedServer();

/** What the route under a map answers before the map's deletion, and after that is undone. */
async function aroundDeletion(part: string, fill: (people, boardId: string) => Promise<unknown>) {
  const people = await personAndAssistant(server);
  const { admin } = people;
  const { boardId } = await newMap(admin);
  await fill(people, boardId);
  const before = await admin.rest('GET', `/boards/${boardId}/${part}`);
  await undo(admin, { id: await changeOf(admin, admin.rest('DELETE', `/boards/${boardId}`)) });
  return [before, await admin.rest('GET', `/boards/${boardId}/${part}`)];
}

test('a map comes back with its interview', async () => {
  const [before, after] = await aroundDeletion('scenario', async ({ admin }, boardId) => {
    const [{ slug }] = (await admin.rest('GET', '/scenarios')).scenarios;
    await admin.rest('POST', `/boards/${boardId}/scenario`, { slug });
  });
  expect(after).toEqual(before);
});

test('a map comes back with its chat', async () => {
  const [before, after] = await aroundDeletion('chat', async ({ all }, boardId) => {
    const id = randomUUID();
    await server.sql(
      `INSERT INTO turns (id, board_id, key_id, agent, task, outcome, alive_until, ended_at)
       VALUES ($1, $2, $3, 'Scribe', 'Tidy up', 'finished', now(), now())`,
      [id, boardId, all.key],
    );
    await server.sql(`INSERT INTO turn_messages (turn_id, kind, text) VALUES ($1, 'said', 'All tidy.')`, [id]);
  });
  expect(JSON.stringify(before)).toContain('All tidy.');
  expect(after).toEqual(before);
});
