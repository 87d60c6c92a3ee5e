import { describe, expect, test } from '@jest/globals';
import { eventually } from './support/eventually.js';
import { fragment, newMap } from './support/maps.js';
import { useServer } from './support/server.js';

const server = useServer();

async function lastChangeOf(keyId: string) {
  const [change] = await server.sql('SELECT * FROM changes WHERE key_id = $1 ORDER BY seq DESC LIMIT 1', [keyId]);
  const entries = await server.sql(
    'SELECT table_name, row_key, before, after FROM change_entries WHERE change_id = $1 ORDER BY seq',
    [change.id],
  );
  return { ...change, entries };
}

describe('history', () => {
  test('keeps who changed which fields through which key, and leaves automatic layout out', async () => {
    const team = await server.team();
    const assistant = await team.key();
    const { ids } = await newMap(assistant);
    await assistant.tool('update_block', {
      id: ids.beds,
      patch: { title: 'Beds, with a title that moves the others', content: 'New' },
    });
    expect(await lastChangeOf(assistant.keyId)).toMatchObject({
      operation: 'updateBlock',
      userId: team.adminId,
      byAssistant: true,
      entries: [
        {
          tableName: 'blocks',
          rowKey: { id: ids.beds },
          before: { title: 'Beds', content: 'Raised, in oak' },
          after: { title: 'Beds, with a title that moves the others', content: 'New' },
        },
      ],
    });
  });

  test('keeps a move by hand, and what a deletion took with it', async () => {
    const assistant = await (await server.team()).key();
    const { ids } = await newMap(assistant);
    await assistant.tool('update_block', { id: ids.herbs, patch: { positionX: 999 } });
    expect((await lastChangeOf(assistant.keyId)).entries).toMatchObject([
      { tableName: 'block_frames', after: { x: 999 } },
    ]);
    await assistant.tool('delete_block', { id: ids.beds });
    const { entries } = await lastChangeOf(assistant.keyId);
    expect(entries.map((entry) => entry.tableName).toSorted()).toEqual(['block_frames', 'blocks', 'edges', 'edges']);
    expect(entries.find((entry) => entry.tableName === 'blocks')).toMatchObject({
      before: { content: 'Raised, in oak' },
      after: null,
    });
  });
});

describe('the outbox', () => {
  test('numbers committed events without gaps, and has none from a refused write', async () => {
    const { admin } = await server.team();
    const { boardId } = await newMap(admin);
    const add = (parent?: string) =>
      admin.call('apply_map', { boardId, document: fragment([{ ref: 'a', title: 'A', parent }]) });
    await Promise.all([add(), add('ghost'), add(), add('ghost'), add()]);
    await eventually(async () => {
      const numbers = (await server.sql('SELECT seq FROM events ORDER BY seq')).map((event) => event.seq);
      expect(numbers).toEqual(numbers.map((_, index) => index + 1));
    });
    expect(
      await server.sql(`SELECT FROM events WHERE subject = $1 AND type = 'board.extended'`, [`board:${boardId}`]),
    ).toHaveLength(4);
  });
});

describe('an Idempotency-Key', () => {
  test('writes once, at the same time and across transports', async () => {
    const retrying = (await server.team()).admin.with({ 'idempotency-key': 'first try' });
    const replies = await Promise.all(Array.from({ length: 8 }, () => retrying.tool('create_board', { name: 'Once' })));
    replies.push(await retrying.rest('POST', '/boards', { name: 'Once' }));
    replies.push((await retrying.data('mutation { createBoard(name: "Once") { id } }')).createBoard);
    expect(new Set(replies.map((board) => board.id)).size).toBe(1);
    expect((await retrying.tool('list_boards')).boards).toHaveLength(1);
  });

  test("is the caller's own, refuses other input, and lapses after a day", async () => {
    const team = await server.team();
    const [mine, theirs] = [team.admin, await team.key()].map((client) => client.with({ 'idempotency-key': 'shared' }));
    const first = await mine.tool('create_board', { name: 'A' });
    expect((await theirs.tool('create_board', { name: 'A' })).id).not.toBe(first.id);
    expect(await mine.refusal('create_board', { name: 'B' })).toMatch(/already used with other input/);
    await server.sql(`UPDATE idempotent_replies SET created_at = now() - interval '25 hours'`);
    expect(await mine.tool('create_board', { name: 'B' })).toMatchObject({ name: 'B' });
  });

  test('covers each mutation of one GraphQL request', async () => {
    const retrying = (await server.team()).admin.with({ 'idempotency-key': 'pair' });
    const query = 'mutation { a: createBoard(name: "A") { id } b: createBoard(name: "B") { id } }';
    expect(await retrying.data(query)).toEqual(await retrying.data(query));
  });
});
