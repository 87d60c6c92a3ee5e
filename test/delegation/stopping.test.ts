import { describe, expect, test } from '@jest/globals';
import { slowTest, WHOLE } from '../support/depth.js';
import { TestServer } from '../support/server.js';
import { onPostgres } from '../support/store.js';
import { gate, useDelegation } from './support.js';

const { model, server, configure, garden, asked } = useDelegation();

describe('stopping a turn', () => {
  async function heldTurn() {
    const place = await garden();
    const { after, open } = gate();
    model.script = [{ calls: [place.add('Mint')] }, { after, calls: [place.add('Sage')] }];
    const result = (await place.team.key()).tool('delegate', { board: place.boardId, task: 'Plant' });
    await asked(2);
    const [{ id }] = await place.chat();
    return { ...place, id, result, open };
  }
  const STOPPED = { outcome: 'stopped', reply: "The map's owner stopped the turn. 1 change made, and kept." };

  test('ends it while the model is thinking, keeps its changes and frees its place', async () => {
    const { admin, boardId, id, result } = await heldTurn();
    await admin.rest('POST', `/turns/${id}/stop`, {});
    expect(await result).toMatchObject(STOPPED);
    const { stopTurn } = await admin.data(`mutation { stopTurn(id: "${id}") { outcome stopping changed } }`);
    expect(stopTurn).toEqual({ outcome: 'stopped', stopping: false, changed: 1 });
    expect(await admin.tool('delegate', { board: boardId, task: 'Again' })).toMatchObject({ outcome: 'finished' });
  });

  test('runs no further tool, even before the news has reached its instance', async () => {
    const { id, result, open, chat } = await heldTurn();
    await server.sql('UPDATE turns SET stopping = true WHERE id = $1', [id]);
    expect((await chat())[0]).toMatchObject({ outcome: 'running', stopping: true });
    open();
    expect(await result).toMatchObject(STOPPED);
  });

  test("is for the map's owner alone", async () => {
    const { team, admin, boardId, id, result, open } = await heldTurn();
    const guest = await team.member();
    await admin.rest('PUT', `/boards/${boardId}/members/${guest.userId}`, { role: 'editor' });
    const { status, body } = await guest.request('POST', `/turns/${id}/stop`, {});
    expect([status, body.detail.includes(boardId)]).toEqual([404, false]);
    open();
    expect(await result).toMatchObject({ outcome: 'finished', changed: 2 });
  });

  (onPostgres && WHOLE ? describe : describe.skip)('with two instances', () => {
    test('works from the other', async () => {
      const other = await new TestServer().start(server.store, model.env);
      try {
        const { admin, id, result } = await heldTurn();
        await admin.at(other.url).rest('POST', `/turns/${id}/stop`, {});
        expect(await result).toMatchObject(STOPPED);
      } finally {
        await other.stop();
      }
    });
  });
});

test('the turn of a server that was killed lets go of its place', async () => {
  const { admin, boardId, chat } = await garden();
  const { run } = await admin.rest('POST', '/turns', { board: boardId, task: 'Plant' });
  await server.sql('UPDATE turns SET outcome = NULL, ended_at = NULL, alive_until = now() WHERE id = $1', [run]);
  expect((await chat())[0].messages.at(-1).text).toMatch(/went down/);
  expect(await admin.tool('delegate', { board: boardId, task: 'Again' })).toMatchObject({ outcome: 'finished' });
});

slowTest('the time limit stops a turn, even on a model that never answers', async () => {
  configure({ turnSeconds: 1 });
  const { admin, boardId, add } = await garden();
  model.script = [{ calls: [add('Mint')] }, { after: gate().after }];
  const result = await admin.tool('delegate', { board: boardId, task: 'Plant' });
  expect(result).toMatchObject({ outcome: 'stopped', truncated: true, changed: 1 });
  expect(result.reply).toMatch(/time limit of 1 second/);
});

test('a key that is revoked in mid-turn changes nothing more', async () => {
  const { team, admin, boardId, add } = await garden();
  const key = await team.key();
  const { after, open } = gate();
  model.script = [{ after, calls: [add('Mint')] }];
  const turn = key.tool('delegate', { board: boardId, task: 'Plant' });
  await asked(1);
  await admin.rest('DELETE', `/keys/${key.keyId}`);
  open();
  expect(await turn).toMatchObject({ outcome: 'stopped', changed: 0, reply: expect.stringMatching(/revoked/) });
});

test.each(['map', 'branch'])('a turn stops when its %s is deleted', async (lost) => {
  const { admin, boardId, ids, add } = await garden();
  const { after, open } = gate();
  model.script = [{ calls: [add('Mint')] }, { after, calls: [add('Sage')] }];
  const turn = admin.tool('delegate', { branch: ids.beds, task: 'Plant' });
  await asked(2);
  await (lost === 'map' ? admin.rest('DELETE', `/boards/${boardId}`) : admin.tool('delete_block', { id: ids.beds }));
  open();
  const reply = `The ${lost} was deleted. 1 change made before the deletion.`;
  expect(await turn).toMatchObject({ outcome: 'stopped', reply });
  expect(model.requests).toHaveLength(2);
});
