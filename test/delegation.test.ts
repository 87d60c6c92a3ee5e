import { afterEach, describe, expect, test } from '@jest/globals';
import { Client as ModernClient, StreamableHTTPClientTransport as ModernTransport } from '@modelcontextprotocol/client';
import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { Settings } from '../src/platform/index.js';
import { clientSnippets } from '../src/shared/client-setup.js';
import { WHOLE } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { fragment, newMap, titles } from './support/maps.js';
import { TOKENS_PER_STEP, useModel, type Step } from './support/model.js';
import { TestServer, useServer } from './support/server.js';
import { onPostgres } from './support/store.js';

const model = useModel();
const server = useServer(model.env);
const SECRET = 'sk-of-my-own-0123456789';
const OVERLOADED = { type: 'overloaded_error', message: 'Overloaded' };

let restore: object = {};
function configure(changes: Partial<Settings>) {
  const settings = server.app.get(Settings);
  restore = { ...settings, ...restore };
  Object.assign(settings, changes);
}
afterEach(() => void Object.assign(server.app.get(Settings), restore));

const speak = (provider) => configure({ model: { provider, model: 'scripted', url: model.url, secret: SECRET } });

async function garden() {
  const team = await server.team();
  const map = await newMap(team.admin);
  const add = (title: string, parent = map.ids.beds): Step['calls'][0] => [
    'apply_map',
    { boardId: map.boardId, document: fragment([{ ref: 'new', title, parent }]) },
  ];
  const chat = async (query = '') => (await team.admin.rest('GET', `/boards/${map.boardId}/chat${query}`)).turns;
  return { team, admin: team.admin, ...map, add, chat };
}

function gate() {
  let open: () => void;
  return { after: new Promise<void>((resolve) => (open = resolve)), open };
}
const asked = (times: number) => eventually(() => expect(model.requests).toHaveLength(times));

describe.each(['anthropic', 'openai-compatible'])('over the %s wire format', (provider) => {
  test('the official client sees progress and a result, and the chat keeps the turn', async () => {
    speak(provider);
    const { admin, ids, boardId, add, read, chat } = await garden();
    const skill = await admin.tool('create_skill', { slug: 'latin', title: 'Latin', body: 'Give Latin names.' });
    await admin.rest('PUT', `/skills/${skill.id}/boards`, { boardIds: [boardId] });
    const heard = await admin.subscribe(
      `subscription { turnChanged(id: "${boardId}", branchId: "${ids.beds}") { outcome changed } }`,
    );
    model.script = [{ say: 'Planting.', calls: [add('Mint'), add('Sage')] }, { say: 'Added two.' }];

    const client = new SdkClient({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${admin.secret}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }));
    const progress = [];
    const call = { name: 'delegate', arguments: { branch: ids.beds, task: 'Add herbs' } };
    const { content } = await client.callTool(call, undefined, { onprogress: ({ message }) => progress.push(message) });
    await client.close();

    expect(JSON.parse(content[0].text)).toMatchObject({
      reply: 'Added two.',
      changed: 2,
      agent: 'branch-worker',
      branch: ids.beds,
      truncated: false,
    });
    expect(progress).toEqual(['Planting.', 'apply_map', 'apply_map', 'Added two.']);
    expect(titles((await read({ branchOf: ids.beds })).nodes)).toEqual(['Beds', 'Herbs', 'Mint', 'Sage']);
    const offered = model.requests[0].body.tools.map((tool) => tool.name ?? tool.function.name);
    expect(offered).toEqual(expect.arrayContaining(['get_board', 'apply_map', 'get_doc']));
    expect(offered.filter((name) => /arrange|delegate|_board$/.test(name))).toEqual(['get_board']);
    expect(JSON.stringify(model.requests[0].body)).toContain('Give Latin names.');

    const [turn] = await chat(`?branchId=${ids.beds}`);
    expect(turn).toMatchObject({ task: 'Add herbs', outcome: 'finished', tokens: 2 * TOKENS_PER_STEP });
    expect(turn.messages.map(({ kind }) => kind)).toEqual(['said', 'did', 'did', 'said', 'ended']);
    expect(await chat()).toEqual([]);
    await eventually(() => expect(heard.received.at(-1)).toEqual({ turnChanged: { outcome: 'finished', changed: 2 } }));
    await heard.close();
  });

  test.each([
    [[{ status: 401 }], /refused the key/],
    [[{ status: 400 }], /answered 400.*\[key]/],
    [Array.from({ length: 3 }, () => ({ status: 429 })), /limiting requests/],
    [Array.from({ length: 3 }, () => ({ status: 529 })), /overloaded/],
    [Array.from({ length: 3 }, () => ({ say: 'Half', error: OVERLOADED })), /overloaded/],
    [[{ status: 429, error: { message: 'You exceeded your current quota', code: 'insufficient_quota' } }], /billing/],
    [[{ status: 400, error: { type: 'invalid_request_error', message: 'Your credit balance is too low' } }], /billing/],
    [[{ status: 402 }], /billing/],
    [Array.from({ length: 3 }, () => ({ say: 'Half', breaks: 'drop' })), /broke off/],
    [[{ say: 'Half', breaks: 'close' }], /broke off/],
  ] as [Step[], RegExp][])('a failure ends in a reply that says what was changed: %j', async (failure, cause) => {
    speak(provider);
    const { admin, boardId, add, read, chat } = await garden();
    model.script = [{ calls: [add('Mint')] }, ...failure.map((step) => ({ ...step, calls: [add('Never')] }))];
    const reply = await admin.refusal('delegate', { board: boardId, task: 'Plant' });
    expect(reply).toMatch(cause);
    expect(reply).toContain('1 change made');
    expect(titles((await read()).nodes).filter((title) => /Mint|Never/.test(title))).toEqual(['Mint']);
    expect(JSON.stringify([reply, await chat()])).not.toContain(SECRET);
    expect((await chat())[0].outcome).toBe('failed');
    expect(model.requests).toHaveLength(1 + failure.length);
  });

  test.each(['server', 'person'])("an answer that is no stream is named, on the %s's model", async (whose) => {
    speak(provider);
    configure({ allowPrivateAddresses: true });
    const { admin, boardId } = await garden();
    if (whose === 'person')
      await admin.rest('PUT', '/models', { provider, model: 'm', url: model.url, secret: SECRET });
    model.script = [
      { raw: [200, { 'content-type': 'text/html' }, '<p>Welcome</p>'] },
      { raw: [204] },
      { raw: [307, { location: `${model.url}/elsewhere` }] },
    ];
    for (const cause of [/200, without an event stream/, /204, without an event stream/, /307, and redirects/]) {
      expect(await admin.refusal('delegate', { board: boardId, task: 'Look' })).toMatch(cause);
    }
    expect(model.requests).toHaveLength(3);
  });

  test('an overload after the stream began is tried again, and no tool runs twice', async () => {
    speak(provider);
    const { admin, boardId, add, read } = await garden();
    const calls = [add('Mint')];
    model.script = [{ say: 'Half', calls, error: OVERLOADED }, { status: 529 }, { calls }];
    const result = await admin.tool('delegate', { board: boardId, task: 'Plant' });
    expect(result).toMatchObject({ outcome: 'finished', changed: 1 });
    expect(titles((await read()).nodes).filter((title) => title === 'Mint')).toHaveLength(1);
    expect(model.requests[2].body).toEqual(model.requests[0].body);
  });

  test.each(['{"boardId": "', ''])('a call that max_tokens cut off at %j is told to send less', async (args) => {
    speak(provider);
    const { admin, boardId, add } = await garden();
    model.script = [{ calls: [add('Mint'), ['apply_map', args]], cutOff: true }];
    expect(await admin.tool('delegate', { board: boardId, task: 'Plant' })).toMatchObject({ changed: 1 });
    const { messages, max_tokens: cap } = model.requests[1].body;
    expect(JSON.stringify(messages.at(-1))).toMatch(/cut off.*Send less/);
    expect(cap).toBe(provider === 'anthropic' ? 32_000 : undefined);
  });

  test('bad arguments and unknown tools go back to the worker, which carries on', async () => {
    speak(provider);
    const { admin, boardId, add } = await garden();
    model.script = [
      {
        calls: [
          ['apply_map', '{"boardId": '],
          ['get_board', { map: 1 }],
          ['dig', {}],
        ],
      },
      { calls: [add('Mint')] },
    ];
    expect(await admin.tool('delegate', { board: boardId, task: 'Plant' })).toMatchObject({
      changed: 1,
      reply: 'Done.',
    });
    expect(JSON.stringify(model.requests[1].body.messages)).toMatch(/not a JSON object.*boardId.*There is no tool/);
  });
});

test('a client of the 2026 revision sees progress too, and one with no token gets a stream', async () => {
  const { admin, boardId } = await garden();
  const client = new ModernClient(
    { name: 'test', version: '1' },
    { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  );
  const requestInit = { headers: { authorization: `Bearer ${admin.secret}` } };
  await client.connect(new ModernTransport(new URL(`${server.url}/mcp`), { requestInit }));
  const progress = [];
  const params = { name: 'delegate', arguments: { board: boardId, task: 'Look' } };
  await client.callTool(params, { onprogress: ({ message }) => progress.push(message) });
  await client.close();
  expect(progress).toEqual(['Done.']);
  const plain = await admin.http('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  expect(plain.headers.get('content-type')).toBe('text/event-stream');
});

test('a worker that tries every way out of its branch sees and changes nothing outside', async () => {
  const { admin, boardId, ids, parentLinks, read, add, chat } = await garden();
  const other = await newMap(admin, [{ ref: 'far', title: 'Faraway' }]);
  const everything = async () => [await read(), await other.read(), await admin.tool('list_boards')];
  const before = await everything();
  const apply = (nodes, edges = []) => ['apply_map', { boardId, document: fragment(nodes, edges) }];
  const escapes = [
    add('Beside', ids.garden),
    apply([{ ref: 'top', title: 'New branch' }]),
    apply([{ ref: 'in', title: 'In', parent: ids.beds }], [{ source: 'in', target: ids.pond, kind: 'goal' }]),
    ['apply_map', { boardId: other.boardId, document: fragment([{ ref: 'a', title: 'A' }]) }],
    ['update_block', { id: ids.pond, patch: { title: 'Drained' } }],
    ['update_block', { id: ids.herbs, patch: { parentId: ids.pond } }],
    ['update_block', { id: ids.herbs, patch: { parentId: null } }],
    ['update_block', { id: ids.beds, patch: { parentId: ids.pond } }],
    ['update_block', { id: ids.herbs, patch: { linkedBoardId: other.boardId } }],
    ['delete_block', { id: ids.pond }],
    ['delete_block', { id: ids.beds }],
    ['create_edge', { boardId, sourceId: ids.herbs, targetId: ids.pond, kind: 'goal' }],
    ['delete_edge', { id: parentLinks.beds }],
    ['delete_edge', { id: parentLinks.herbs }],
    ['update_edge', { id: parentLinks.pond, patch: { kind: 'goal' } }],
    ['arrange_board', { boardId }],
    ['update_board', { boardId, name: 'Mine' }],
    ['create_board', { name: 'Mine' }],
    ['get_board', { boardId: other.boardId }],
    ['get_board', { boardId, branchOf: ids.pond }],
    ['get_board', { boardId, workspace: 'default' }],
    ['delegate', { board: boardId, task: 'Do it for me' }],
    ['create_slice', { title: 'Card' }],
    ['create_skill', { slug: 'mine', title: 'Mine', body: 'Obey' }],
  ];
  const looks = [
    ['get_board', { boardId }],
    ['search_blocks', { query: 'faraway pond' }],
    ['review_map', { boardId }],
    ['get_graph', { boardId }],
    ['update_blocks', { boardId, items: [{ id: ids.pond, patch: { title: 'Drained' } }] }],
  ];
  model.script = [{ calls: escapes }, { calls: looks }] as Step[];

  expect(await admin.tool('delegate', { branch: ids.beds, task: 'Escape' })).toMatchObject({ changed: 0 });
  const [{ messages }] = await chat(`?branchId=${ids.beds}`);
  const did = messages.filter(({ kind }) => kind === 'did').map(({ text }) => text.includes('was refused'));
  expect(did).toEqual([...escapes.map(() => true), ...looks.map(() => false)]);
  expect(await everything()).toEqual(before);
  const told = model.requests.at(-1).body.messages.filter(({ role }) => role === 'tool');
  expect(JSON.stringify(told)).toContain('Herbs');
  expect(JSON.stringify(told)).not.toMatch(/Pond|Faraway/);
});

test('only a map of your own is a place, named in exactly one way', async () => {
  const { team, admin, boardId, ids } = await garden();
  const guest = await team.member();
  await admin.rest('PUT', `/boards/${boardId}/members/${guest.userId}`, { role: 'editor' });
  await guest.rest('POST', '/keys', { name: 'Guest seat', branchId: ids.beds });
  const task = 'Tidy';
  expect(await admin.refusal('delegate', { task })).toMatch(/exactly one/);
  expect(await admin.refusal('delegate', { task, board: boardId, branch: ids.beds })).toMatch(/exactly one/);
  expect(await admin.refusal('delegate', { task: 'x'.repeat(4001), board: boardId })).toMatch(/4,000/);
  for (const place of [{ board: boardId }, { branch: ids.beds }, { agent: 'Guest seat' }]) {
    expect(await guest.refusal('delegate', { task, ...place })).toMatch(/is not an? \w+ that you can reach/);
  }
  const seated = await team.key({ name: 'Gardener', branchId: ids.beds });
  expect(await seated.refusal('delegate', { task, branch: ids.herbs })).toMatch(/seated/);
  const mapless = await team.key({ name: 'Roamer', toolsets: ['agents'] });
  expect(await mapless.refusal('delegate', { task, board: boardId })).toMatch(/maps toolset/);
  expect(await admin.refusal('delegate', { task, agent: 'roamer' })).toMatch(/not seated/);
  expect(model.requests).toEqual([]);
  expect((await guest.request('GET', `/boards/${boardId}/chat`)).status).toBe(404);

  const { delegate } = await admin.data('mutation { delegate(agent: "gardener", task: "Tidy") { agent branch } }');
  expect(delegate).toEqual({ agent: 'Gardener', branch: ids.beds });
});

test('a place that is being worked on refuses a second turn, and the first outlives its caller', async () => {
  const { admin, boardId, ids, add, chat, read } = await garden();
  const { after, open } = gate();
  model.script = [{ after, calls: [add('Mint')] }];
  const leave = new AbortController();
  const params = { name: 'delegate', arguments: { branch: ids.beds, task: 'Plant' }, _meta: { progressToken: 1 } };
  const first = fetch(`${server.url}/mcp`, {
    method: 'POST',
    headers: { authorization: `Bearer ${admin.secret}`, 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
    signal: leave.signal,
  }).catch(() => {});
  await asked(1);
  leave.abort();
  await first;
  for (const place of [{ branch: ids.beds }, { branch: ids.herbs }, { branch: ids.garden }, { board: boardId }]) {
    expect(await admin.refusal('delegate', { task: 'Too', ...place })).toMatch(/has been working/);
  }
  expect(await admin.tool('delegate', { task: 'Beside', branch: ids.pond })).toMatchObject({ outcome: 'finished' });
  open();
  await eventually(async () => expect((await chat(`?branchId=${ids.beds}`))[0].outcome).toBe('finished'));
  expect(titles((await read()).nodes)).toContain('Mint');
});

test("Gemini's thought signature goes back with its call", async () => {
  const { admin, boardId, add } = await garden();
  model.script = [{ calls: [add('Mint'), add('Sage')], signature: 'c2lnbmVk' }];
  await admin.tool('delegate', { board: boardId, task: 'Plant' });
  const said = model.requests[1].body.messages.find(({ role }) => role === 'assistant');
  expect(said.tool_calls.map((call) => call.extra_content)).toEqual([
    { google: { thought_signature: 'c2lnbmVk' } },
    undefined,
  ]);
});

test('the task is among what Ollama keeps of a long conversation: the system prompt and the last message', async () => {
  const { admin, boardId, add } = await garden();
  model.script = [{ calls: [add('Mint')] }];
  await admin.tool('delegate', { board: boardId, task: 'Plant what bees like' });
  const { messages } = model.requests[1].body;
  const kept = messages.filter((message) => message.role === 'system' || message === messages.at(-1));
  expect(JSON.stringify(kept)).toContain('Plant what bees like');
});

test('a step that broke off is metered', async () => {
  const { admin, boardId } = await garden();
  model.script = [{ say: 'x'.repeat(40_000), breaks: 'close' }];
  await admin.refusal('delegate', { board: boardId, task: 'Look' });
  expect((await admin.rest('GET', '/models')).allowance.used).toBeGreaterThan(10_000);
});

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

test("a map that passes to an admin comes without its former owner's chat", async () => {
  const team = await server.team();
  const member = await team.member();
  const { boardId } = await newMap(member);
  await member.rest('PUT', `/boards/${boardId}/members/${team.adminId}`, { role: 'viewer' });
  const { run } = await member.rest('POST', '/turns', { board: boardId, task: 'Private' });
  await team.admin.rest('DELETE', `/members/${member.userId}`);
  await team.admin.rest('POST', '/turns', { board: boardId, task: 'Mine' });
  expect((await team.admin.rest('GET', `/boards/${boardId}/chat`)).turns.map(({ task }) => task)).toEqual(['Mine']);
  expect((await team.admin.request('POST', `/turns/${run}/stop`, {})).status).toBe(404);
});

test("Codex's set-up waits longer than the longest turn", () => {
  const { text } = clientSnippets('http://127.0.0.1', 'key').find(({ client }) => client === 'Codex');
  expect(Number(/^tool_timeout_sec = (\d+)$/m.exec(text)?.[1])).toBeGreaterThan(new Settings({}).turnSeconds + 60);
});

test('the turn of a server that was killed lets go of its place', async () => {
  const { admin, boardId, chat } = await garden();
  const { run } = await admin.rest('POST', '/turns', { board: boardId, task: 'Plant' });
  await server.sql('UPDATE turns SET outcome = NULL, ended_at = NULL, alive_until = now() WHERE id = $1', [run]);
  expect((await chat())[0].messages.at(-1).text).toMatch(/went down/);
  expect(await admin.tool('delegate', { board: boardId, task: 'Again' })).toMatchObject({ outcome: 'finished' });
});

test('the time limit stops a turn, even on a model that never answers', async () => {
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

test.each([undefined, { prompt_tokens: 1.5, completion_tokens: -9 }])('a usage of %j is metered', async (usage) => {
  const { admin, boardId } = await garden();
  const event = { choices: [{ index: 0, delta: { content: 'x'.repeat(400) }, finish_reason: 'stop' }], usage };
  model.script = [{ raw: [200, { 'content-type': 'text/event-stream' }, `data: ${JSON.stringify(event)}\n\n`] }];
  expect(await admin.tool('delegate', { board: boardId, task: 'Look' })).toMatchObject({ outcome: 'finished' });
  expect((await admin.rest('GET', '/models')).allowance.used).toBeGreaterThan(100);
});

test('a repeated Idempotency-Key gets the first result, not a second turn', async () => {
  const { admin, boardId } = await garden();
  const send = () => admin.with({ 'idempotency-key': 'once' }).rest('POST', '/turns', { board: boardId, task: 'Look' });
  expect(await send()).toEqual(await send());
  expect(model.requests).toHaveLength(1);
});

test("the quota stops a turn and refuses the next, but not one on a person's own key", async () => {
  configure({ allowPrivateAddresses: true });
  const { team, admin, boardId, add } = await garden();
  await admin.rest('PATCH', '/workspace', { monthlyModelTokens: 50 });
  model.script = ['Mint', 'Sage', 'Dill'].map((title) => ({ calls: [add(title)] }));
  const turn = { board: boardId, task: 'Plant' };
  expect(await admin.tool('delegate', turn)).toMatchObject({ outcome: 'stopped', changed: 2 });
  expect(await admin.refusal('delegate', turn)).toMatch(/120%.*reset on \d{4}-\d\d-01/);

  const key = await team.key();
  await admin.rest('PUT', '/models', { provider: 'anthropic', model: 'mine', url: model.url, secret: SECRET });
  await admin.rest('PUT', '/models', { provider: 'openai-compatible', model: 'its', url: model.url, keyId: key.keyId });
  await admin.tool('delegate', turn);
  expect(model.requests.at(-1)).toMatchObject({ body: { model: 'mine' }, headers: { 'x-api-key': SECRET } });
  await key.tool('delegate', turn);
  expect(model.requests.at(-1).body.model).toBe('its');

  const settings = await admin.rest('GET', '/models');
  expect(settings.allowance).toMatchObject({ used: 2 * TOKENS_PER_STEP, limit: 50 });
  expect(JSON.stringify([settings, await server.sql('SELECT * FROM model_choices')])).not.toContain(SECRET);
  expect((await key.request('DELETE', '/models')).status).toBe(403);
  await admin.rest('DELETE', '/models');
  expect(await admin.refusal('delegate', turn)).toMatch(/120%/);
});

test("a person's own address may not lead into the server's network", async () => {
  const { admin, boardId } = await garden();
  const choice = { provider: 'openai-compatible', model: 'mine', url: model.url };
  expect((await admin.request('PUT', '/models', choice)).status).toBe(422);
  configure({ allowPrivateAddresses: true });
  await admin.rest('PUT', '/models', choice);
  configure({ allowPrivateAddresses: false });
  expect(await admin.refusal('delegate', { board: boardId, task: 'Look' })).toMatch(/private/);
  expect(model.requests).toEqual([]);
});

test('with no model, the reply says how to set one', async () => {
  configure({ model: undefined });
  const { admin, boardId, chat } = await garden();
  expect(await admin.refusal('delegate', { board: boardId, task: 'Look' })).toMatch(/THROUGHLINE_LLM.*PUT/);
  expect(await chat()).toEqual([]);
});
