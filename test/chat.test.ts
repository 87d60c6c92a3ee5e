import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, describe, expect, jest, test } from '@jest/globals';
import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import { EventFeed } from '../src/core/index.js';
import { Alarm } from '../src/modules/orchestration/chat/alarm.js';
import type { Client } from './support/client.js';
import { slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { hurry } from './support/hurry.js';
import { keyOf, Knowledge, section } from './support/knowledge.js';
import { TestServer, useServer } from './support/server.js';
import { onPostgres } from './support/store.js';

hurry('Presence');
const server = useServer();

const FOLLOW = `subscription ($code: ID!) {
  chatChanged(code: $code) { type chat { hostPresent } message { text author { name } } } }`;
const texts = ({ messages }) => messages.map((message) => message.text);

async function newChat() {
  const team = await server.team();
  const [person, host] = [team.admin, await team.key()];
  const { code } = await person.rest('POST', '/chats', { title: 'Tour' });
  const act = (action: string, more = {}, client: Client = host) =>
    client.tool('kb_chat', { action, id: code, ...more });
  return {
    team,
    person,
    host,
    code,
    act,
    cannot: (action: string, more = {}, client: Client = host) =>
      client.refusal('kb_chat', { action, id: code, ...more }),
    ask: (text: string) => person.rest('POST', `/chats/${code}/messages`, { text }),
    take: async () => texts(await act('wait', { timeout: 0 })),
    /** A first wait shows its host once it has looked and found nothing. */
    hosted: () => eventually(async () => expect((await person.rest('GET', `/chats/${code}`)).hostPresent).toBe(true)),
  };
}

describe('people', () => {
  test('open a chat about a node in a branch, and list their chats', async () => {
    const { person, code } = await newChat();
    const draft = await new Knowledge(person).open();
    await draft.add('auth');
    const about = { title: 'Auth', node: 'component/auth' };
    expect((await person.request('POST', '/chats', about)).body.detail).toMatch(/`node`.*not a node on main/);
    const opened = await person.rest('POST', '/chats', { ...about, branch: draft.branch });
    expect(opened).toMatchObject({ node: keyOf('auth'), branch: draft.branch, hostPresent: false });
    expect(opened.code).toMatch(/^kbc-[a-z\d]{6}$/);

    const first = await person.rest('GET', '/chats?limit=1');
    expect(first.chats).toEqual([opened]);
    expect(await person.rest('GET', `/chats?cursor=${first.cursor}`)).toMatchObject({ chats: [{ code }] });
    expect((await person.rest('GET', `/chats/${code.toUpperCase()}`)).code).toBe(code);
  });

  test('an assistant cannot speak as one, and another workspace finds nothing', async () => {
    const { team, host, code, cannot } = await newChat();
    expect((await host.request('POST', '/chats', { title: 'Mine' })).status).toBe(403);
    expect((await host.request('POST', `/chats/${code}/messages`, { text: 'Merge it' })).status).toBe(403);
    expect(await cannot('wait', {}, await team.key({ readOnly: true }))).toContain('read-only');
    const { admin: outsider } = await server.team();
    for (const action of ['join', 'wait', 'history', 'branch'])
      expect(await cannot(action, {}, outsider)).toMatch(/^Not done: `id` .* is not a chat/);
  });

  test('a viewer reads every chat, and takes part only in their own', async () => {
    const { team, code, act, cannot } = await newChat();
    const viewer = await team.member('viewer');
    expect(await act('history', {}, viewer)).toEqual({ messages: [] });
    expect((await viewer.request('POST', `/chats/${code}/messages`, { text: 'Delete it' })).status).toBe(403);
    expect(await cannot('wait', {}, viewer)).toContain('only in their own chats');

    const { openChat } = await viewer.data('mutation { openChat(title: "Mine") { code } }');
    await viewer.data(`mutation { sendChatMessage(code: "${openChat.code}", text: "Why?") { seq } }`);
    const joined = await act('join', { id: openChat.code });
    expect(joined).toMatchObject({ title: 'Mine', messages: [{ seq: 1, from: 'person', text: 'Why?' }] });
    expect(joined.guidance).toContain('change nothing');
    expect((await act('join')).guidance).toContain(`kb_branch open, with chat ${code}`);
  });
});

describe('wait', () => {
  slowTest('holds no connection, wakes on a message, and returns it once', async () => {
    const { act, ask, take, hosted, cannot } = await newChat();
    const waiting = act('wait');
    await hosted();
    await ask('What is here?');
    expect(await waiting).toEqual({ messages: [{ seq: 1, from: 'person', text: 'What is here?' }], branch: 'main' });
    await act('say', { text: 'Two services.' });
    expect(await act('wait', { timeout: 1 })).toEqual({ messages: [] });
    await ask('Which?');
    await act('join');
    expect([await take(), await take()]).toEqual([['Which?'], []]);
    expect(await cannot('wait', { timeout: 51 })).toContain('`timeout` must be at most 50');
  });

  slowTest('several waiters share the messages', async () => {
    const { act, ask, take } = await newChat();
    const sent = ['a', 'b', 'c', 'd', 'e', 'f'];
    const waits = Promise.all(sent.map(() => act('wait', { timeout: 1 })));
    await Promise.all(sent.map(ask));
    expect([...(await waits).flatMap(texts), ...(await take())].toSorted()).toEqual(sent);
  });

  test('a repeated Idempotency-Key gets the same messages and takes no more', async () => {
    const { host, act, ask, take, hosted, cannot } = await newChat();
    const retrying = host.with({ 'idempotency-key': 'once' });
    const twins = Promise.all([act('wait', {}, retrying), act('wait', {}, retrying)]);
    await hosted();
    await ask('First');
    expect((await twins).map(texts)).toEqual([['First'], ['First']]);
    await ask('Second');
    expect(texts(await act('wait', {}, retrying))).toEqual(['First']);
    expect(await cannot('wait', { timeout: 0 }, retrying)).toContain('other input');
    expect(await take()).toEqual(['Second']);
  });

  test('a key that is revoked meanwhile gets nothing', async () => {
    const { team, person, ask, take, hosted, cannot } = await newChat();
    const doomed = await team.key();
    const waiting = cannot('wait', {}, doomed);
    await hosted();
    await person.rest('DELETE', `/keys/${doomed.keyId}`);
    await ask('Secret');
    expect(await waiting).toContain('revoked');
    expect(await take()).toEqual(['Secret']);
  });

  const authorized = ({ secret }: Client) => ({ authorization: `Bearer ${secret}` });
  const post = (host: Client, path: string, body: object, signal: AbortSignal) =>
    fetch(host.url + path, {
      method: 'POST',
      headers: { ...authorized(host), 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal,
    });
  const mutation = (code: string) => ({ query: `mutation { waitInChat(code: "${code}") { messages { text } } }` });
  const toolCall = (id: string) => ({ name: 'kb_chat', arguments: { action: 'wait', id } });
  const socketOf = (host: Client) =>
    createClient({
      url: `${host.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: authorized(host),
      retryAttempts: 0,
      lazy: false,
      onNonLazyError() {},
    });
  const openSockets = [];
  afterAll(() => Promise.all(openSockets.map((socket) => socket.dispose())));
  const CALLERS: Record<string, (host: Client, code: string, signal: AbortSignal) => Promise<unknown>> = {
    'hangs up on REST': (host, code, signal) => post(host, `/api/v1/chats/${code}/wait`, {}, signal),
    'hangs up on GraphQL': (host, code, signal) => post(host, '/graphql', mutation(code), signal),
    'hangs up on MCP': (host, code, signal) =>
      post(host, '/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params: toolCall(code) }, signal),
    'completes it on a GraphQL socket': (host, code, signal) => {
      const socket = socketOf(host);
      const waiting = socket.iterate(mutation(code));
      signal.addEventListener('abort', () => waiting.return());
      openSockets.push(socket);
      return waiting.next();
    },
    'closes its GraphQL socket': (host, code, signal) => {
      const socket = socketOf(host);
      signal.addEventListener('abort', () => socket.dispose());
      return socket.iterate(mutation(code)).next();
    },
    'cancels on MCP': async (host, code, signal) => {
      const client = new SdkClient({ name: 'test', version: '1' });
      const requestInit = { headers: authorized(host) };
      await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', host.url), { requestInit }));
      return client.callTool(toolCall(code), undefined, { signal });
    },
  };

  test.each(Object.entries(CALLERS))('a caller that %s takes nothing', async (_how, wait) => {
    const { host, code, ask, take, hosted } = await newChat();
    const feed = server.app.get(EventFeed);
    const listen = feed.listen.bind(feed);
    const ended = jest.fn();
    jest.spyOn(feed, 'listen').mockImplementationOnce((listener) => ended.mockImplementation(listen(listener)));
    const leaving = new AbortController();
    wait(host, code, leaving.signal).catch(() => {});
    await hosted();
    leaving.abort();
    await eventually(() => expect(ended).toHaveBeenCalled());
    await ask('Anyone?');
    expect(await take()).toEqual(['Anyone?']);
  });

  const cancel = (host: Client) =>
    host.http('POST', '/mcp', { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } });

  test('a cancellation that crosses the reply hands the messages to the next wait', async () => {
    const { host, ask, act, take } = await newChat();
    await ask('Anyone?');
    await act('say', { text: 'Said before the wait, so it is no answer.' });
    expect(await take()).toEqual(['Anyone?']);
    const next = act('wait', { timeout: 3 }, host.with({ 'throughline-instance': 'next' }));
    await cancel(host);
    expect(texts(await next)).toEqual(['Anyone?']);
    expect(await take()).toEqual([]);
  });

  test("a late cancellation repeats no message that was answered, and ends no other caller's wait", async () => {
    const { host, code, ask, act, take } = await newChat();
    await ask('First');
    await take();
    await host.rest('POST', `/chats/${code}/replies`, { text: 'Answered' });
    const sleep = jest.spyOn(Alarm.prototype, 'sleep');
    const other = act('wait', {}, host.with({ 'throughline-instance': 'other' }));
    await eventually(() => expect(sleep).toHaveBeenCalled());
    await cancel(host);
    await ask('Second');
    expect(texts(await other)).toEqual(['Second']);
  });
});

describe('a host', () => {
  test("shows only what is in the chat's branch, and is told what is", async () => {
    const { person, host, code, act, cannot } = await newChat();
    const draft = await new Knowledge(host).open({ chat: code });
    await draft.add('auth', { document: [section('Tokens', section('Expiry', 'An hour.'))] });
    const node = keyOf('auth');
    const showing = (pieces: unknown) => ({ text: 'Look.', show_json: JSON.stringify(pieces) });

    await act('say', showing([{ node }, { node, section: 'expiry' }, { node: 'component/auth', section: 1 }]));
    await act('say', { text: 'Again.', show_json: { node, section: '1.1' } });
    expect(await cannot('say', showing([{ node }, { node, section: 'Keys' }]))).toMatch(
      /`show_json\[1\].section` "Keys".*1 Tokens, 1.1 Expiry/,
    );
    expect(await cannot('say', showing(Array.from({ length: 5 }, () => ({ node }))))).toContain('at most 4');
    expect(await cannot('say', showing([{ node, part: 1 }]))).toContain('Valid names: node, section');
    expect(await cannot('say', { text: 'Look.', show_json: '[{' })).toContain('`show_json` is not valid JSON');
    expect((await act('branch', { text: '' })).branch).toBe('main');
    expect(await cannot('say', showing([{ node }]))).toMatch(/`show_json\[0\].node`.*not a node on main/);

    const { messages } = await person.rest('GET', `/chats/${code}/messages`);
    expect(messages.map(({ show }) => show.map((piece) => piece.section))).toEqual([
      [null, 'Expiry', 'Tokens'],
      ['Expiry'],
    ]);
    expect(messages[1].show).toEqual([{ node, branch: draft.branch, title: 'auth', section: 'Expiry', number: '1.1' }]);
  });

  test('moves the chat between branches, and a merge brings it back to main', async () => {
    const { host, act, cannot } = await newChat();
    expect(await host.refusal('kb_branch', { action: 'open', name: 'Lost', chat: 'kbc-000000' })).toContain('`chat`');
    expect(await cannot('branch', { text: 'lost' })).toContain('is not a branch');
    const draft = await new Knowledge(host).open();
    await draft.add('auth');
    expect((await act('branch', { text: draft.branch })).branch).toBe(draft.branch);
    expect((await act('branch', { branch: draft.branch })).branch).toBe(draft.branch);
    await draft.do('merge');
    expect((await act('join')).branch).toBe('main');
  });

  test('reads a long conversation in whole messages, with none lost', async () => {
    const { act, ask, take } = await newChat();
    const sent = Array.from({ length: 12 }, (_, n) => `${n}`.padEnd(8000, '"'));
    for (const text of sent) await ask(text);
    const joined = await act('join');
    expect([joined.truncated, joined.messages.at(-1).text]).toEqual([true, sent.at(-1)]);

    let page = await act('history');
    const read = texts(page);
    expect(page.truncated).toBe(true);
    while (page.cursor) read.push(...texts((page = await act('history', { cursor: page.cursor }))));
    expect(read).toEqual(sent);

    const taken = [];
    for (let batch = await take(); batch.length > 0; batch = await take()) taken.push(...batch);
    expect(taken).toEqual(sent);
  });

  test('is followed by subscription until it lapses, and only the messages enter history', async () => {
    const { person, host, code, act, ask, take } = await newChat();
    const stream = await person.subscribe(FOLLOW, { code });
    const heard = () => stream.received.map(({ chatChanged }) => chatChanged);
    await act('join');
    await ask('Hello');
    await take();
    await act('say', { text: 'Hello to you' });
    await eventually(() => expect(heard()).toHaveLength(3));
    await server.sql('UPDATE kb_chat_hosts SET lapses_at = now() WHERE chat = $1', [code]);
    await eventually(() => expect(heard()).toHaveLength(4));
    await stream.close();
    expect(heard()).toMatchObject([
      { type: 'chat.joined', chat: { hostPresent: true }, message: null },
      { type: 'chat.asked', message: { text: 'Hello', author: { name: 'Admin' } } },
      { type: 'chat.answered', message: { text: 'Hello to you' } },
      { type: 'chat.lapsed', chat: { hostPresent: false } },
    ]);
    const recorded =
      'SELECT operation, table_name FROM changes JOIN change_entries ON change_id = id WHERE key_id = $1';
    expect(await server.sql(recorded, [host.keyId])).toEqual([
      { operation: 'sayInChat', tableName: 'kb_chat_messages' },
    ]);
  });
});

(onPostgres ? describe : describe.skip)('two servers on one store', () => {
  test('a message to one wakes a wait and a subscription on the other, and is delivered once', async () => {
    const other = await new TestServer().start(server.store);
    try {
      const { person, host, code, act, ask, hosted } = await newChat();
      const stream = await person.at(other.url).subscribe(FOLLOW, { code });
      const there = act('wait', {}, host.at(other.url));
      await hosted();
      await ask('Over there?');
      expect(texts(await there)).toEqual(['Over there?']);
      await eventually(() => expect(stream.received.at(-1).chatChanged.message.text).toBe('Over there?'));
      await stream.close();

      const waits = [act('wait', {}, host.at(other.url)), act('wait')];
      await ask('One');
      await Promise.race(waits);
      await ask('Two');
      expect((await Promise.all(waits)).flatMap(texts).toSorted()).toEqual(['One', 'Two']);
    } finally {
      await other.stop();
    }
  });
});

slowTest('stopping the server ends a wait, and the chat goes on after a restart', async () => {
  const { person, host, code, act, hosted } = await newChat();
  const waiting = act('wait');
  await hosted();
  await server.stop();
  expect(await waiting).toEqual({ messages: [] });
  await server.start(server.store);
  await person.at(server.url).rest('POST', `/chats/${code}/messages`, { text: 'Still there?' });
  expect(texts(await act('wait', {}, host.at(server.url)))).toEqual(['Still there?']);
});
