import { describe, expect, test } from '@jest/globals';
import type { Client } from './support/client.js';
import { slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { newMap, nodeOf } from './support/maps.js';
import { useModel } from './support/model.js';
import { TestServer, useServer } from './support/server.js';
import { onPostgres } from './support/store.js';
import { useTelegram, type MockBot } from './support/telegram.js';

const telegram = useTelegram();
const model = useModel();
const env = {
  get THROUGHLINE_TELEGRAM_URL() {
    return telegram.env.THROUGHLINE_TELEGRAM_URL;
  },
  ...model.env,
  get THROUGHLINE_LLM_URL() {
    return model.url;
  },
};
const server = useServer(env);

const OWNER = 5_000_000_001;
const STRANGER = 42;
const WRONG_CODE = 'ABCDEFGHJKMN';

async function addBot(client?: Client) {
  const owner = client ?? (await server.team()).admin;
  const map = await newMap(owner);
  const mock = telegram.newBot();
  const bot = await owner.rest('POST', '/bots', { token: mock.token, boardId: map.boardId });
  const status = async () => (await owner.at(server.url).rest('GET', '/bots')).bots.find(({ id }) => id === bot.id);
  return { owner, map, mock, bot, status };
}

async function pairedBot(client?: Client) {
  const added = await addBot(client);
  await say(added.mock, added.bot.pairingCode);
  added.mock.sent.length = 0;
  return added;
}

/** Waits until the bot has dealt with all that it was sent, and is listening again. */
const idle = (mock: MockBot) => eventually(() => expect([mock.updates, mock.isPolled]).toEqual([[], true]));

function say(mock: MockBot, text: string | undefined, from = OWNER) {
  mock.hear(from, text);
  return idle(mock);
}

/** Has the model hold its next answer back until the returned function is called. */
function holdAnswer(answer: string) {
  let release: () => void;
  model.script.push({ say: answer, after: new Promise<void>((resolve) => (release = resolve)) });
  return release;
}

const modelAsked = (times: number) => eventually(() => expect(model.requests).toHaveLength(times));
const tasks = () => model.requests.map(({ body }) => body.messages.findLast(({ role }) => role === 'user').content);

describe('list_agents', () => {
  const namesFor = async (client: Client) => (await client.tool('list_agents')).agents.map(({ name }) => name);

  test('lists what each kind of key may see', async () => {
    const team = await server.team();
    const colleague = await team.member();
    const [own, other, invited] = [await newMap(team.admin), await newMap(team.admin), await newMap(colleague)];
    await colleague.rest('PUT', `/boards/${invited.boardId}/members/${team.adminId}`, { role: 'editor' });
    await colleague.rest('POST', '/keys', { name: 'theirs', boardId: invited.boardId });
    const wide = await team.key({ name: 'wide' });
    const onMap = await team.key({ name: 'map', boardId: own.boardId });
    const seated = await team.key({ name: 'beds', branchId: own.ids.beds });
    await team.key({ name: 'pond', branchId: own.ids.pond });
    await team.key({ name: 'other', boardId: other.boardId });
    const guest = await team.key({ name: 'guest', boardId: invited.boardId });
    await team.admin.rest('DELETE', `/keys/${(await team.key({ name: 'revoked' })).keyId}`);

    expect(await namesFor(wide)).toEqual(['wide', 'map', 'beds', 'pond', 'other']);
    expect(await namesFor(onMap)).toEqual(['map', 'beds', 'pond']);
    expect(await namesFor(guest)).toEqual(['guest']);
    expect((await seated.tool('list_agents')).agents).toEqual([
      expect.objectContaining({ id: seated.keyId, kind: 'key', boardId: own.boardId, branchTitle: 'Beds' }),
    ]);

    await team.admin.rest('DELETE', `/blocks/${own.ids.pond}`);
    await team.admin.rest('DELETE', `/boards/${other.boardId}`);
    expect(await namesFor(team.admin)).toEqual(['wide', 'map', 'beds']);
  });

  test('takes little of the tool list', async () => {
    const { tools } = await server.operator.rpc('tools/list');
    expect(JSON.stringify(tools.find(({ name }) => name === 'list_agents')).length).toBeLessThan(450);
  });

  test('shows a bot once, as a bot', async () => {
    const { owner, map, mock, bot } = await addBot();
    expect((await owner.tool('list_agents')).agents).toEqual([
      expect.objectContaining({ id: bot.keyId, name: `@${mock.username}`, kind: 'bot', boardId: map.boardId }),
    ]);
  });
});

describe('adding a bot', () => {
  test('is refused with the reason, never the token, and leaves no key behind', async () => {
    const team = await server.team();
    const { map, mock: used } = await addBot(team.admin);
    const colleague = await team.member();
    await team.admin.rest('PUT', `/boards/${map.boardId}/members/${colleague.userId}`, { role: 'editor' });
    const assistant = await team.key();
    const failing = telegram.newBot();
    failing.faults.getMe = ['hang up', 502];
    const keys = await team.admin.rest('GET', '/keys');

    for (const [client, token, status, reason] of [
      [team.admin, '12:no/token', 400, 'digits, a colon'],
      [team.admin, '12:unknown', 422, 'does not accept'],
      [team.admin, failing.token, 503, 'did not answer'],
      [team.admin, failing.token, 503, 'did not answer'],
      [team.admin, used.token, 409, 'already in use'],
      [colleague, failing.token, 403, 'Only its owner'],
      [assistant, failing.token, 403, 'assistant key'],
    ] as const) {
      const reply = await client.request('POST', '/bots', { token, boardId: map.boardId });
      expect([reply.status, reply.text]).toEqual([status, expect.stringContaining(reason)]);
      expect(reply.text).not.toContain(token);
    }
    expect((await team.admin.rest('GET', '/keys')).keys).toHaveLength(keys.keys.length);
  });

  test('stores neither the token nor the code as they are, and shows the code once', async () => {
    const { admin } = await server.team();
    const { token } = telegram.newBot();
    const input = { token, boardId: (await newMap(admin)).boardId };
    const add = () => admin.with({ 'idempotency-key': 'once' }).rest('POST', '/bots', input);
    const { id, pairingCode } = await add();
    expect(await add()).toMatchObject({ id, pairingCode: null });

    const dump = async (table: string) => JSON.stringify(await server.sql(`SELECT * FROM ${table}`));
    for (const table of ['bots', 'keys', 'change_entries', 'events', 'idempotent_replies']) {
      expect(await dump(table)).not.toMatch(new RegExp(`${token}|${pairingCode}`));
    }
    expect(await dump('change_entries')).not.toMatch(/sealed_token|code_hash/);
    expect(await admin.data('{ bots { bots { id paired } } }')).toEqual({ bots: { bots: [{ id, paired: false }] } });
  });
});

describe('pairing', () => {
  test('takes the code once, in a private chat', async () => {
    const { mock, bot, status } = await addBot();
    mock.hear(OWNER, bot.pairingCode, { id: -100, type: 'group' });
    await say(mock, 'Hello?');
    expect(mock.sent).toEqual([]);

    await say(mock, `/start ${bot.pairingCode.toLowerCase()}`);
    await say(mock, bot.pairingCode, STRANGER);
    expect(mock.sent).toMatchObject([{ chat_id: OWNER, text: expect.stringContaining('You are paired') }]);
    expect(await status()).toMatchObject({ pairedWith: `Account ${OWNER}`, codeExpiresAt: null, state: 'polling' });
    expect(model.requests).toEqual([]);
  });

  test("an account's wrong guesses lock out that account only", async () => {
    const { mock, bot } = await addBot();
    for (let guess = 0; guess < 5; guess++) mock.hear(STRANGER, WRONG_CODE);
    await say(mock, bot.pairingCode, STRANGER);
    await say(mock, bot.pairingCode);
    expect(mock.sent).toMatchObject([{ chat_id: OWNER }]);
  });

  test('a code is void once it has expired, was guessed at too often or was renewed', async () => {
    const { owner, mock, bot, status } = await addBot();
    const renew = async () => (await owner.rest('POST', `/bots/${bot.id}/pairing-code`)).pairingCode;
    await server.sql('UPDATE bots SET code_expires_at = now() WHERE id = $1', [bot.id]);
    await say(mock, bot.pairingCode);

    const second = await renew();
    for (let account = 1; account <= 100; account++) mock.hear(account, WRONG_CODE);
    await say(mock, second);
    expect(await status()).toMatchObject({ paired: false, codeExpiresAt: null });

    const third = await renew();
    await say(mock, second);
    expect(mock.sent).toEqual([]);
    await say(mock, third);
    expect(await status()).toMatchObject({ paired: true });
  });

  test('an account that is unpaired during a turn hears no more', async () => {
    const { owner, mock, bot } = await pairedBot();
    const release = holdAnswer('Private');
    mock.hear(OWNER, 'Read the map');
    await modelAsked(1);
    await owner.rest('POST', `/bots/${bot.id}/pairing-code`);
    release();
    await say(mock, 'And again');
    expect([mock.sent, tasks()]).toEqual([[], ['Read the map']]);
  });
});

describe('messages', () => {
  test("become turns on the map, in order, under the bot's key", async () => {
    const { map, mock, bot } = await pairedBot();
    model.script.push(
      { calls: [['update_block', { id: map.ids.pond, patch: { title: 'Lake' } }]] },
      { say: 'Renamed *it*' },
    );
    mock.hear(OWNER, 'Rename the pond');
    mock.hear(STRANGER, 'Delete everything');
    mock.hear(OWNER, 'Delete everything', { id: -100, type: 'supergroup' });
    await say(mock, `My token is ${mock.token}`);

    expect(tasks()).toEqual(['Rename the pond', 'Rename the pond', 'My token is [token]']);
    expect(mock.sent.map(({ text }) => text)).toEqual(['Renamed *it*', 'Done.']);
    expect(mock.sent[0]).not.toHaveProperty('parse_mode');
    expect(await nodeOf(map, 'pond')).toMatchObject({ title: 'Lake' });
    expect(await server.sql('SELECT operation FROM changes WHERE key_id = $1', [bot.keyId])).toContainEqual({
      operation: 'updateBlock',
    });
  });

  slowTest('a long reply comes in parts, even when Telegram asks to slow down', async () => {
    const { mock } = await pairedBot();
    const reply = 'A line about the garden.\n'.repeat(200).trim();
    model.script.push({ say: reply });
    mock.faults.sendMessage = [429];
    await say(mock, 'Tell me all');
    expect(mock.sent).toHaveLength(2);
    expect(mock.textsTo(OWNER).join('')).toBe(reply);
  });

  test('what cannot be a task is answered with the reason', async () => {
    const { mock } = await pairedBot();
    await say(mock, undefined);
    await say(mock, 'x'.repeat(4001));
    expect(mock.textsTo(OWNER)).toEqual([expect.stringContaining('text only'), expect.stringContaining('4,000')]);
  });

  test('are heard when Telegram numbers them afresh after a quiet week', async () => {
    const { mock, bot } = await pairedBot();
    await server.sql(`UPDATE bot_leases SET last_update_at = now() - interval '7 days' WHERE bot_id = $1`, [bot.id]);
    mock.endPoll();
    mock.nextUpdateId = 7;
    await say(mock, 'Still there?');
    expect(mock.textsTo(OWNER)).toEqual(['Done.']);
  });
});

describe('polling', () => {
  slowTest('reports a problem without the token, and recovers', async () => {
    const { mock, status } = await pairedBot();
    mock.faults.getUpdates = [409];
    await say(mock, '/help');
    expect(await status()).toMatchObject({ state: 'polling', lastProblem: expect.stringContaining('Another program') });

    mock.faults.getUpdates = Array.from({ length: 10 }, () => 401);
    mock.hear(OWNER, '/help');
    await eventually(async () => expect(await status()).toMatchObject({ state: 'retrying' }));
    expect((await status()).lastProblem).toMatch(/^Telegram no longer accepts the token\.[^:]*$/);
  });

  test.each([
    ['bot', []],
    ['key', ['ended']],
    ['member', []],
    ['map', ['ended']],
  ])('ends with the %s, which frees the token', async (what, states) => {
    const team = await server.team();
    const member = await team.member();
    const { map, mock, bot } = await pairedBot(member);
    if (what === 'bot') await member.rest('DELETE', `/bots/${bot.id}`);
    if (what === 'key') await team.admin.rest('DELETE', `/keys/${bot.keyId}`);
    if (what === 'member') await team.admin.rest('DELETE', `/members/${member.userId}`);
    if (what === 'map') await member.rest('DELETE', `/boards/${map.boardId}`);

    await eventually(() => expect(mock.isPolled).toBe(false));
    expect(await server.sql('SELECT FROM bots WHERE id = $1 AND sealed_token IS NOT NULL', [bot.id])).toEqual([]);
    const observer = what === 'member' ? team.admin : member;
    expect((await observer.rest('GET', '/bots')).bots.map(({ state }) => state)).toEqual(states);
    expect(await observer.tool('list_agents')).toEqual({ agents: [] });
    await team.admin.rest('POST', '/bots', { token: mock.token, boardId: (await newMap(team.admin)).boardId });
    await idle(mock);
  });

  slowTest(
    'a shutdown cuts a turn short, and a restart owns up to a crash and goes on with the next message',
    async () => {
      const crashed = await pairedBot();
      await say(crashed.mock, 'Cut off');
      // This is how a killed server leaves a turn, once its lease has run out.
      const cutOff = 'UPDATE turns SET outcome = NULL, ended_at = NULL, alive_until = now() WHERE board_id = $1';
      await server.sql(cutOff, [crashed.map.boardId]);
      model.requests = [];
      const { mock } = await pairedBot();
      holdAnswer('Never sent');
      mock.hear(OWNER, 'First');
      mock.hear(OWNER, 'Second');
      await modelAsked(1);
      await server.stop();
      expect(mock.sent).toHaveLength(1);

      await server.start(server.store, env);
      await idle(mock);
      expect(tasks()).toEqual(['First', 'Second']);
      expect(mock.textsTo(OWNER)).toEqual([expect.not.stringContaining('Never sent'), 'Done.']);
      await eventually(() =>
        expect(crashed.mock.textsTo(OWNER)).toEqual(['Done.', expect.stringMatching(/went down/)]),
      );
    },
  );
});

(onPostgres ? describe : describe.skip)('two processes on one database', () => {
  test('one polls, and the other takes over', async () => {
    const { mock } = await pairedBot();
    const second = await new TestServer().start(server.store, env);
    try {
      await say(mock, 'First');
      await server.stop();
      await say(mock, 'Second');
      expect([tasks(), mock.conflicts]).toEqual([['First', 'Second'], 0]);
    } finally {
      await second.stop();
      await server.start(server.store, env);
    }
  });
});
