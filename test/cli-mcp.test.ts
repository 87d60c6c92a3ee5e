import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Client as Client2026 } from '@modelcontextprotocol/client';
import { StdioClientTransport as Stdio2026 } from '@modelcontextprotocol/client/stdio';
import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describeSlow } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { section } from './support/knowledge.js';
import { MAIN, useInstallations, type Installation } from './support/process.js';
import { useStandIn } from './support/stand-in.js';

const INFO = { name: 'test', version: '1.0.0' };
const newInstallation = useInstallations();
const clients: { close(): Promise<void> }[] = [];
let local: Installation;

beforeAll(async () => void (local = await newInstallation()));
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

const kept = (name: string) => readFileSync(join(local.folder, name), 'utf8');
const line = (message: object) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
const bridgeCommand = (args: string[] = [], env = {}) => ({
  command: process.execPath,
  args: [MAIN, 'mcp', ...args],
  env: { ...local.store.env, THROUGHLINE_LOG_LEVEL: 'debug', ...env },
});

async function connect(args?: string[], env?: object) {
  const client = new SdkClient(INFO);
  clients.push(client);
  await client.connect(new StdioClientTransport(bridgeCommand(args, env)));
  return client;
}

async function tool(client, name: string, args = {}) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  if (isError) throw new Error(content[0].text);
  return JSON.parse(content[0].text);
}

/** Everything that a bridge prints for the input, parsed line by line. */
async function repliesTo(input: string, env = {}) {
  const bridge = local.spawn(['mcp'], { THROUGHLINE_LOG_LEVEL: 'debug', ...env });
  bridge.child.stdin.end(input);
  const { stdout } = await bridge.ended;
  return stdout.match(/.*\n/g)?.map((reply) => JSON.parse(reply));
}

describeSlow('with the local server', () => {
  test('bridges that start together share one server, and print only JSON-RPC', async () => {
    const ping = `not JSON\n{"not":"JSON-RPC"}\n${line({ id: 7, method: 'ping' })}`;
    const bridges = Array.from({ length: 4 });
    const replies = await Promise.all(bridges.map(() => repliesTo(ping)));
    expect(replies).toEqual(bridges.map(() => [{ jsonrpc: '2.0', id: 7, result: {} }]));
    expect(kept('server.log').match(/listening on/g)).toHaveLength(1);
    expect(kept('server.log')).not.toContain('tl_');

    const keys = await local.output(['key', 'list']);
    expect(keys.match(/Stdio bridge.*/g)).toEqual([expect.stringMatching(/\d{4}-\d\d-\d\d +assistant$/)]);
  });

  test('the SDK client builds a map and ships a card', async () => {
    const client = await connect();
    const { id: boardId } = await tool(client, 'create_board', { name: 'Launch' });
    const nodes = [
      { ref: 'root', title: 'Launch' },
      { ref: 'docs', title: '文档', parent: 'root' },
      { ref: 'site', title: 'Site', parent: 'root' },
    ];
    await tool(client, 'apply_map', { boardId, document: { version: 'mmap.v1', kind: 'fragment', nodes } });
    const board = await tool(client, 'get_board', { boardId });
    expect(board.nodes.map((node) => node.title)).toEqual(['Launch', '文档', 'Site']);

    const card = await tool(client, 'create_slice', { title: 'Site', spec: 'One page', done_when: 'It loads' });
    await tool(client, 'record_verification', { slice_id: card.id, evidence: 'It loaded' });
    expect(await tool(client, 'update_slice', { slice_id: card.id, status: 'shipped' })).toMatchObject({
      stage: 'shipped',
    });
  });

  test('a 2026-07-28 client gets the toolsets that were asked for', async () => {
    const client = new Client2026(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
    clients.push(client);
    await client.connect(new Stdio2026(bridgeCommand(['--toolsets', 'cards'])));
    const names = (await client.listTools()).tools.map(({ name }) => name);
    expect(names).toContain('create_slice');
    expect(names).not.toContain('create_board');
    expect(await tool(client, 'create_slice', { title: 'Modern' })).toMatchObject({ title: 'Modern' });
  });

  test('replies keep to --max-reply, and an unknown tool is a protocol error', async () => {
    const client = await connect(['--max-reply', '8000']);
    const { id } = await tool(client, 'create_slice', { title: 'Long', spec: '字'.repeat(5000) });
    const { content } = await client.callTool({ name: 'get_slice', arguments: { slice: id } });
    expect(Buffer.byteLength(content[0].text)).toBeLessThanOrEqual(8000);
    await expect(client.callTool({ name: 'get_bored' })).rejects.toMatchObject({ code: -32602 });
  });

  test('a session outlasts its server', async () => {
    const client = await connect();
    const before = await tool(client, 'create_board', { name: 'Before' });
    process.kill(JSON.parse(kept('server.json')).pid, 'SIGKILL');
    const after = await tool(client, 'create_board', { name: 'After' });
    const { boards } = await tool(client, 'list_boards');
    expect(boards.map(({ id }) => id)).toEqual(expect.arrayContaining([before.id, after.id]));
  });

  test("two bridges that share a key keep each other's edits, in main and through a branch", async () => {
    const [one, two] = [await connect(), await connect()];
    const node = { kind: 'component', id: 'shared' };
    const write = (client, action: string, a: string, b: string, more = {}) => {
      const content_json = JSON.stringify({ document: [section('A', a), section('B', b)] });
      return tool(client, 'kb_write', { action, ...node, content_json, ...more });
    };
    const read = async (client) => (await tool(client, 'kb_read', { action: 'get', ...node })).content.document;
    await write(two, 'add_node', 'Old a.', 'Old b.');
    await read(one);
    await write(two, 'update', 'Old a.', 'Their b.');
    await read(two);
    expect((await write(one, 'update', 'Our a.', 'Old b.')).notice).toContain('was kept');
    await expect(write(two, 'update', 'Their a.', 'Their b.')).rejects.toThrow('Our a.');

    const { id: branch } = await tool(one, 'kb_branch', { action: 'open', name: 'Later' });
    await write(one, 'update', 'Our later a.', 'Old b.', { branch });
    await tool(one, 'kb_branch', { action: 'merge', id: branch });
    expect(await read(two)).toMatchObject([section('A', 'Our later a.'), section('B', 'Their b.')]);
  });

  test("a refused request becomes an error with the server's sentence", async () => {
    await expect(connect([], { THROUGHLINE_KEY: 'tl_unknown' })).rejects.toThrow('unknown or was revoked');
    await expect(connect(['--toolsets', 'nope'])).rejects.toThrow(/toolsets.*"nope"/);
    const [reply] = await repliesTo(line({ id: 1, method: 'ping', params: { padding: 'x'.repeat(11 * 2 ** 20) } }));
    expect(reply.error.message).toContain('10 MB at most');
  });
});

describe('with a server that streams or fails', () => {
  const remote = useStandIn();
  const env = () => ({ THROUGHLINE_URL: remote.url, THROUGHLINE_KEY: 'given' });
  const call = line({ id: 1, method: 'tools/call', params: { name: 'slow' } });
  const progress = { jsonrpc: '2.0', method: 'notifications/progress', params: { progressToken: 1, progress: 1 } };
  const result = { jsonrpc: '2.0', id: 1, result: { content: [] } };
  const event = (message: object) => `data: ${JSON.stringify(message)}\n\n`;

  async function callThatStreams() {
    const stream = new Promise<any>((resolve) => (remote.answer = resolve));
    const bridge = local.spawn(['mcp'], env());
    bridge.child.stdin.write(call);
    const response = await stream;
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(event(progress));
    await bridge.printed(/progress/);
    const messages = () => bridge.stdout.match(/.*\n/g).map((text) => JSON.parse(text));
    return { bridge, response, messages };
  }

  test('progress arrives before the call ends', async () => {
    const { response, messages } = await callThatStreams();
    response.end(event(result));
    await eventually(() => expect(messages()).toEqual([progress, result]));
  });

  test('a stream that breaks off ends in an error', async () => {
    const { response, messages } = await callThatStreams();
    response.destroy();
    await eventually(() => expect(messages()[1].error.message).toContain('went away'));
  });

  test('cancelling hangs up, tells the server, and answers nothing', async () => {
    const { bridge, response, messages } = await callThatStreams();
    const told = jest.fn((next: any) => next.writeHead(202).end());
    remote.answer = told;
    bridge.child.stdin.end(line({ method: 'notifications/cancelled', params: { requestId: 1 } }));
    await Promise.all([once(response, 'close'), bridge.ended]);
    expect(messages()).toEqual([progress]);
    expect(told).toHaveBeenCalledTimes(1);
  });

  test('a dropped call is sent again under the same idempotency key', async () => {
    const answers = [
      (response) => response.destroy(),
      (response) => response.writeHead(503).end(),
      (response) => response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(result)),
    ];
    remote.answer = (response) => answers.shift()(response);
    expect(await repliesTo(call, env())).toEqual([result]);
    const keys = remote.requests.map(({ headers }) => headers['idempotency-key']);
    expect(keys).toEqual([expect.any(String), keys[0], keys[0]]);
    expect(remote.requests[0].headers.authorization).toBe('Bearer given');
  });
});
