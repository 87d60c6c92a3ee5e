import { once } from 'node:events';
import { afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { WebSocket } from 'ws';
import { Authenticator } from '../../src/core/index.js';
import { BoardContents } from '../../src/modules/boards/index.js';
import { RateLimit } from '../../src/platform/index.js';
import type { Client } from '../support/client.js';
import { eventually } from '../support/eventually.js';
import { settled } from '../support/jobs.js';
import { newMap } from '../support/maps.js';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
const times = <T>(amount: number, part: (n: number) => T) => Array.from({ length: amount }, (_, n) => part(n));
const aliases = (amount: number, field: string) => times(amount, (n) => `a${n}: ${field}`).join(' ');
const tooLarge = (message: RegExp) => [{ message: expect.stringMatching(message), extensions: { code: 'too_large' } }];

afterEach(() => void jest.restoreAllMocks());

describe('a reply that multiplies bodies', () => {
  const MULTIPLIED = 'blocks { parent { children { content } } }';
  let admin: Client;
  let map;
  const errorsOf = async (fields: string, fragments = '') => {
    const { data, errors } = await admin.graphql(`{ board(id: "${map.boardId}") { ${fields} } } ${fragments}`);
    expect(data.board === null).toBe(true);
    return errors;
  };

  beforeAll(async () => {
    ({ admin } = await server.team());
    // Three bytes for each character, so the replies below are within the limit if characters are counted.
    const siblings = times(40, (n) => ({ ref: `n${n}`, title: 'Leaf', content: '草'.repeat(8000), parent: 'root' }));
    map = await newMap(admin, [{ ref: 'root', title: 'Root' }, ...siblings]);
  });

  test.each([
    ['nesting', MULTIPLIED, ''],
    ['aliases', `blocks { ${aliases(40, 'content')} }`, ''],
    ['fragments', 'blocks { ...F }', `fragment F on Block { ... on Block { ${aliases(40, 'content')} } }`],
    ['a long alias', `blocks { parent { children { ${'a'.repeat(25_000)}: __typename } } }`, ''],
  ])('by %s is refused once, with none of its data', async (_case, fields, fragments) => {
    expect(await errorsOf(fields, fragments)).toMatchObject(tooLarge(/32 MB/));
  });

  test('is served when the bodies are skipped', async () => {
    const query = `{ board(id: "${map.boardId}") { blocks { parent { children { title content @skip(if: true) } } } } }`;
    expect((await admin.data(query)).board.blocks).toHaveLength(41);
  });

  test('in a mutation says that the write was made, and runs no further one', async () => {
    const { data, errors } = await admin.graphql(`mutation {
      first: updateBoard(id: "${map.boardId}", name: "Renamed") { ${MULTIPLIED} }
      second: createBoard(name: "Never") { id } }`);
    expect([data.first === null, data.second]).toEqual([true, null]);
    expect(errors).toMatchObject([...tooLarge(/write was made/), ...tooLarge(/was not run/)]);
    expect((await admin.rest('GET', '/boards')).boards).toMatchObject([{ name: 'Renamed' }]);
  });

  test('in a subscription is refused for each event, and smaller events do not add up', async () => {
    const follow = (fields: string) => `subscription { boardChanged(id: "${map.boardId}") { board { ${fields} } } }`;
    const socket = await openSocket(admin);
    socket.send('huge', follow(MULTIPLIED));
    socket.send('large', follow(`blocks { ${aliases(12, 'content')} }`));
    await socket.caughtUp();
    for (const title of ['A', 'B', 'C']) await admin.tool('update_block', { id: map.ids.root, patch: { title } });
    await eventually(() => expect(Math.min(socket.of('huge').length, socket.of('large').length)).toBeGreaterThan(2));
    expect(socket.of('huge')[0].payload.errors).toMatchObject(tooLarge(/32 MB/));
    expect(socket.of('large').flatMap(({ payload }) => payload.errors ?? [])).toEqual([]);
    socket.close();
  });
});

test("a map's bodies are read only when they are asked for, and not at all past 32 MB", async () => {
  const { admin } = await server.team();
  const { boardId } = await newMap(
    admin,
    times(70, (n) => ({ ref: `n${n}`, title: 'Long' })),
  );
  await server.sql(`UPDATE blocks SET content = repeat(' ', 500000) WHERE board_id = $1`, [boardId]);
  const loads = jest.spyOn(server.app.get(BoardContents), 'blocksOfBoards');
  const ask = (fields: string) => admin.graphql(`{ board(id: "${boardId}") { blocks { ${fields} } } }`);
  try {
    expect((await ask('title')).data.board.blocks).toHaveLength(70);
    expect(JSON.stringify(await loads.mock.results[0].value).length).toBeLessThan(100_000);
    expect((await ask('content')).errors).toMatchObject(tooLarge(/bodies of these blocks/));
  } finally {
    await server.sql('DELETE FROM boards WHERE id = $1', [boardId]);
  }
});

describe('the subscriptions of one key', () => {
  async function follower() {
    const team = await server.team();
    const [map, key] = [await newMap(team.admin), await team.key()];
    await settled(server);
    const query = `subscription { boardChanged(id: "${map.boardId}") { type } }`;
    const edit = () => team.admin.rest('PATCH', `/blocks/${map.ids.pond}`, { content: 'Deep' });
    return { team, key, query, edit };
  }

  test('share one check of access for each event, and all end with the key', async () => {
    const { team, key, query, edit } = await follower();
    const sockets = [await openSocket(key), await openSocket(key)];
    for (const socket of sockets) times(15, (n) => socket.send(`s${n}`, query));
    for (const socket of sockets) await socket.caughtUp();
    const ofType = (type: string) => sockets.flatMap(({ messages }) => messages.filter((sent) => sent.type === type));
    const refresh = jest.spyOn(server.app.get(Authenticator), 'refresh');
    await edit();
    await eventually(() => expect(ofType('next')).toHaveLength(30));
    expect(refresh).toHaveBeenCalledTimes(1);

    await team.admin.rest('DELETE', `/keys/${key.keyId}`);
    await eventually(() => expect(ofType('error')).toHaveLength(30));
    for (const socket of sockets) socket.close();
  });

  test('stop at 250, and one that ends, however early, makes room', async () => {
    const { key, query } = await follower();
    jest.spyOn(server.app.get(RateLimit), 'spend').mockResolvedValue();
    const socket = await openSocket(key);
    socket.send('early', query);
    socket.complete('early');
    await socket.caughtUp();
    times(251, (n) => socket.send(`s${n}`, query));
    await socket.caughtUp();
    const refusals = () => socket.messages.filter(({ type }) => type === 'error');
    const refusal = { message: expect.stringMatching(/250 subscriptions/), extensions: { code: 'rate_limited' } };
    expect(refusals()).toMatchObject([{ payload: [refusal] }]);
    socket.complete('s0');
    socket.send('again', query);
    await socket.caughtUp();
    expect(refusals()).toHaveLength(1);
    socket.close();
  });
});

async function openSocket({ url, secret }: Client) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
  const say = (message: object) => socket.send(JSON.stringify(message));
  const send = (id: string, query: string) => say({ type: 'subscribe', id, payload: { query } });
  await once(socket, 'open');
  say({ type: 'connection_init', payload: { authorization: `Bearer ${secret}` } });
  await once(socket, 'message');
  const messages = [];
  socket.on('message', (text) => {
    const message = JSON.parse(String(text));
    if (message.id !== 'probe') messages.push(message);
    else if (message.type === 'complete') socket.emit('probed');
  });
  return {
    messages,
    send,
    complete: (id: string) => say({ type: 'complete', id }),
    of: (id: string) => messages.filter((message) => message.id === id),
    /** The protocol does not acknowledge a subscription; queries sent after it on the same socket take longer. */
    async caughtUp() {
      for (let round = 0; round < 3; round++) {
        send('probe', '{ me { email } }');
        await once(socket, 'probed');
      }
    },
    close: () => socket.close(),
  };
}
