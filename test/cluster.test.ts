import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import pg from 'pg';
import { Client } from './support/client.js';
import { eventually } from './support/eventually.js';
import { faultyLink } from './support/faulty-link.js';
import { useInstallations } from './support/process.js';
import { OWNER_KEY } from './support/server.js';
import { useStandIn } from './support/stand-in.js';
import { onPostgres } from './support/store.js';
import { Team } from './support/team.js';

const install = useInstallations();
const receiver = useStandIn();
const REDIS = process.env.TEST_REDIS_URL;
const RATE_LIMIT = 60;
const CARD_EVENTS = 'subscription { sliceChanged { slice { title } } }';

(onPostgres && REDIS ? describe : describe.skip)('two instances that started at once on an empty database', () => {
  let servers;
  let startAnother;
  let links;
  let direct: pg.Client;
  const atOther = (client: Client) => client.at(servers[1].url);
  // Each team is founded with a key of its own, so that the tests do not share a rate limit.
  const newTeam = async () => {
    const { secret } = await new Client(servers[0].url, OWNER_KEY).rest('POST', '/keys', {
      name: 'Founder',
      kind: 'full',
    });
    return Team.found(new Client(servers[0].url, secret));
  };
  const readiness = () => Promise.all(servers.map(async ({ url }) => (await fetch(`${url}/health/ready`)).status));

  beforeAll(async () => {
    const installation = await install({ migrated: false });
    const { DATABASE_URL } = installation.store.env;
    links = { database: await faultyLink(DATABASE_URL, 'up'), redis: await faultyLink(REDIS, 'up') };
    const env = {
      DATABASE_URL: links.database.url,
      REDIS_URL: links.redis.url,
      THROUGHLINE_OWNER_KEY: OWNER_KEY,
      THROUGHLINE_ALLOW_PRIVATE_ADDRESSES: 'true',
      THROUGHLINE_RATE_LIMIT: String(RATE_LIMIT),
    };
    startAnother = () => installation.serve(env);
    servers = await Promise.all([startAnother(), startAnother()]);
    direct = new pg.Client(DATABASE_URL).on('error', () => {});
    await direct.connect();
  });
  afterAll(() => [links.database, links.redis].forEach((link) => link.close()));

  /** Starts a write that stands still inside its transaction, until `release`. */
  async function heldWrite(client: Client) {
    const { id } = await client.rest('POST', '/slices', { title: 'Held' });
    await direct.query('BEGIN');
    await direct.query('SELECT FROM slices WHERE id = $1 FOR UPDATE', [id]);
    const answer = client.request('PATCH', `/slices/${id}`, { title: 'Written' });
    const waiting = 'SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))';
    await eventually(async () => expect((await direct.query(waiting)).rowCount).toBe(1));
    return { answer, release: () => direct.query('ROLLBACK') };
  }

  test('share events and idempotency, and one ends the subscriptions of those whom the other shuts out', async () => {
    const team = await newTeam();
    const [key, member] = [await team.key(), await team.member()];
    const streams = await Promise.all([key, member].map((client) => atOther(client).subscribe(CARD_EVENTS)));
    const once = team.admin.with({ 'idempotency-key': 'once' });
    const cards = await Promise.all(
      [once, atOther(once)].map((client) => client.rest('POST', '/slices', { title: 'Dig' })),
    );
    expect(cards[0].id).toBe(cards[1].id);
    await eventually(() => expect(streams.map(({ received }) => received.length)).toEqual([1, 1]));

    await team.admin.rest('DELETE', `/keys/${key.keyId}`);
    await team.admin.rest('DELETE', `/members/${member.userId}`);
    await eventually(() =>
      expect(streams.map(({ errors }) => errors[0]?.extensions.code)).toEqual(['unauthenticated', 'unauthenticated']),
    );
    expect((await atOther(key).request('GET', '/me')).status).toBe(401);
    await Promise.all(streams.map((stream) => stream.close()));
  });

  test('a wait on one is answered, and cancelled, through the other', async () => {
    const team = await newTeam();
    const host = atOther(await team.key());
    const { code } = await team.admin.rest('POST', '/chats', { title: 'Pond' });
    const wait = () => host.tool('kb_chat', { action: 'wait', id: code });
    let abandoned;
    void wait().then((reply) => (abandoned = reply));
    const cancellation = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 1 } };
    await eventually(async () => expect((await team.admin.rest('GET', `/chats/${code}`)).hostPresent).toBe(true));
    await host.at(servers[0].url).http('POST', '/mcp', cancellation);
    await eventually(() => expect(abandoned).toMatchObject({ messages: [] }));

    const waiting = wait();
    await team.admin.rest('POST', `/chats/${code}/messages`, { text: 'How deep?' });
    expect((await waiting).messages).toMatchObject([{ text: 'How deep?' }]);
    expect(JSON.stringify(await team.admin.rest('GET', '/events'))).not.toContain('call.cancelled');
  });

  test('count a key’s calls together, and each by itself while Redis is away', async () => {
    const key = await (await newTeam()).key();
    const { Redis } = await import('ioredis');
    const redis = new Redis(REDIS);
    // As if the other instance had just served all that the key may make.
    await redis.set(`throughline:calls:${key.keyId}`, RATE_LIMIT, 'EX', 100);
    const statuses = () =>
      Promise.all([key, atOther(key)].map(async (client) => (await client.request('GET', '/me')).status));
    expect(await statuses()).toEqual([429, 429]);
    for (const fault of ['down', 'silent']) {
      links.redis.set(fault);
      expect(await statuses()).toEqual([200, 200]);
      links.redis.set('up');
      await eventually(async () => expect(await statuses()).toEqual([429, 429]));
    }
    redis.disconnect();
  });

  test('answer 503 while the database is away, and then carry on with calls, subscriptions and jobs', async () => {
    const team = await newTeam();
    const member = await team.member();
    const { answer, release } = await heldWrite(team.admin);
    const stream = await atOther(member).subscribe(CARD_EVENTS);
    links.database.set('down');
    expect((await answer).body).toMatchObject({ status: 503, code: 'unavailable' });
    expect([...(await readiness()), (await team.admin.request('GET', '/me')).status]).toEqual([503, 503, 503]);
    await release();
    const linesOfTasks = () => servers[0].stderr.split('\n').filter((line) => line.includes('"task":"EventLog"'));
    await eventually(() => expect(linesOfTasks()).not.toEqual([]));
    for (const line of linesOfTasks()) expect(JSON.parse(line)).toMatchObject({ level: 'error', source: 'Database' });
    expect(linesOfTasks().join()).not.toContain('requestId');

    links.database.set('up');
    await eventually(async () => expect(await readiness()).toEqual([200, 200]));
    await team.admin.rest('POST', '/slices', { title: 'After', assignee: member.email });
    await eventually(() => expect(stream.received).toContainEqual({ sliceChanged: { slice: { title: 'After' } } }));
    await eventually(async () =>
      expect((await member.rest('GET', '/notifications')).notifications).toMatchObject([
        { type: 'slice.assigned' },
        { type: 'key.created' },
      ]),
    );
    await stream.close();
  });

  test('a stopping one is not ready, and finishes the write that it had begun', async () => {
    const { answer, release } = await heldWrite((await newTeam()).admin);
    const ended = servers[0].kill('SIGTERM');
    const probe = () =>
      fetch(`${servers[0].url}/health/ready`).then(
        ({ ok }) => ok,
        () => false,
      );
    await eventually(async () => expect(await probe()).toBe(false));
    await release();
    expect([(await answer).body.title, (await ended).code]).toEqual(['Written', 0]);
  });

  test('a stopping one hands back a job that it cannot finish, and the next takes it without waiting for Redis', async () => {
    const { admin } = await Team.found(new Client(servers[1].url, OWNER_KEY));
    receiver.answer = () => {};
    await admin.rest('POST', '/webhooks', { url: receiver.url, types: ['slice.created'] });
    await admin.rest('POST', '/slices', { title: 'Unanswered' });
    await eventually(() => expect(receiver.requests).toHaveLength(1));
    expect((await servers[1].kill('SIGTERM')).code).toBe(0);
    const left = await direct.query(
      `SELECT attempts, leased_until, run_at < now() - interval '30 seconds' AS overdue FROM jobs WHERE handler = 'send-webhook'`,
    );
    expect(left.rows).toEqual([{ attempts: 0, leased_until: null, overdue: true }]);

    receiver.answer = (response) => response.end();
    await startAnother();
    await eventually(() => expect(receiver.requests).toHaveLength(2));
  });
});
