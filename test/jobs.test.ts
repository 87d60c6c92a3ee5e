import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, test } from '@jest/globals';
import { Database, Jobs, Pruner, Settings, TryAgain, type JobAttempt } from '../src/platform/index.js';
import { unique } from './support/client.js';
import { slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { faultyLink } from './support/faulty-link.js';
import { hurry } from './support/hurry.js';
import { emptyInbox, retryNow, settled } from './support/jobs.js';
import { TestServer, useServer } from './support/server.js';
import { newStore, onPostgres, type Store } from './support/store.js';

const REDIS_URL = process.env.TEST_REDIS_URL;
const queueOf = (server: TestServer) => server.app.get('BullQueue_jobs');
const numbers = (length: number) => Array.from({ length }, (_, n) => n);

/** Defines a handler on a running server, and returns the way to commit jobs for it. */
function handle(server: TestServer, run: (payload: number, attempt: JobAttempt) => unknown, name = unique('job')) {
  const enqueue = server.app.get(Jobs).define({ name, concurrency: 4, run: async (n, attempt) => run(n, attempt) });
  const add = (payloads: number[]) => server.app.get(Database).write((db) => enqueue(db, payloads));
  return Object.assign(add, { enqueue });
}

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).toReversed()) await cleanUp();
});

async function ownStore() {
  const store = await newStore();
  cleanUps.push(() => store.remove());
  return store;
}

async function start(store: Store, env = {}) {
  const server = await new TestServer().start(store, { THROUGHLINE_LOG_LEVEL: 'error', ...env });
  let stopped: Promise<void>;
  const stop = () => (stopped ??= server.app.close());
  cleanUps.push(stop);
  return Object.assign(server, { stop });
}

describe('jobs', () => {
  const server = useServer();

  test('commit with their transaction, or not at all', async () => {
    const ran = [];
    const add = handle(server, (n) => ran.push(n));
    const refused = server.app.get(Database).write(async (db) => {
      await add.enqueue(db, [1]);
      throw new Error('Refused');
    });
    await expect(refused).rejects.toThrow('Refused');
    await add([2]);
    await settled(server);
    expect(ran).toEqual([2]);
  });

  test('are made for the events that a handler wants, and for no others', async () => {
    const { admin } = await server.team();
    const heard = [];
    const run = async (events) => void heard.push(...events.map(({ data }) => data.name));
    server.app.get(Jobs).onEvents({ name: 'areas', types: ['area.created'], run });
    const jobsMade = () => server.sql('SELECT last_value, is_called FROM jobs_id_seq');
    // Making the team notifies its admin of their key.
    await settled(server);
    const before = await jobsMade();
    await admin.rest('POST', '/slices', { title: 'Unwanted', assignee: 'me' });
    await settled(server);
    expect(await jobsMade()).toEqual(before);
    await admin.rest('POST', '/areas', { name: 'Wanted' });
    await settled(server);
    expect(heard).toEqual(['Wanted']);
  });

  slowTest('wait longer after each failure, give up in the end, and are then pruned', async () => {
    const attempts = [];
    const add = handle(server, (_n, { isLast }) => {
      attempts.push(isLast);
      throw new TryAgain('Not yet');
    });
    await add([1]);
    await settled(server);
    await retryNow(server);
    expect(
      await server.sql(`SELECT attempts, last_error, run_at > now() + interval '6 seconds' AS later FROM jobs`),
    ).toEqual([{ attempts: 2, lastError: 'Not yet', later: true }]);
    await server.sql('UPDATE jobs SET attempts = 9');
    await retryNow(server);
    expect(attempts).toEqual([false, false, true]);

    await server.app.get(Pruner).prune();
    expect(await server.sql(`UPDATE jobs SET failed_at = failed_at - interval '31 days' RETURNING id`)).toHaveLength(1);
    await server.app.get(Pruner).prune();
    expect(await server.sql('TABLE jobs')).toEqual([]);
  });
});

slowTest('a long job keeps its lease, and goes back uncounted when the server stops', async () => {
  const renewals = hurry('job-');
  cleanUps.push(() => renewals.mockRestore());
  const store = await ownStore();
  const server = await start(store);
  await handle(server, async (_n, { signal }) => {
    await once(signal, 'abort');
    throw signal.reason;
  })([1]);
  const lease = async () => Date.parse((await server.sql('SELECT leased_until FROM jobs'))[0].leasedUntil);
  await eventually(async () => expect(await lease()).toBeGreaterThan(0));
  const first = await lease();
  await eventually(async () => expect(await lease()).toBeGreaterThan(first));
  await server.stop();

  const database = await Database.open(new Settings(store.env), []);
  cleanUps.push(() => database.onApplicationShutdown());
  expect(await database.read((db) => db.rows({}, 'TABLE jobs'))).toMatchObject([{ attempts: 0, leasedUntil: null }]);
});

(onPostgres ? describe : describe.skip)('two servers on one database', () => {
  const ways: [string, object][] = [['without Redis', {}]];
  if (REDIS_URL) ways.push(['with Redis', { REDIS_URL }]);

  test.each(ways)('share the jobs, and run each once, %s', async (_way, env) => {
    const store = await ownStore();
    const servers = [await start(store, env), await start(store, env)];
    const ran = servers.map(() => []);
    // Each holds on to its first jobs until the other has some too.
    const run = (index: number) => async (n: number) => {
      ran[index].push(n);
      while (ran.some((theirs) => theirs.length === 0)) await sleep(10);
    };
    const [add] = servers.map((server, index) => handle(server, run(index), 'shared'));
    await add(numbers(200));
    await settled(servers[0]);
    expect(ran.flat().toSorted((a, b) => a - b)).toEqual(numbers(200));
  });
});

(REDIS_URL ? describe : describe.skip)('with Redis', () => {
  test('stores do not share a queue', async () => {
    const servers = [await start(await ownStore(), { REDIS_URL }), await start(await ownStore(), { REDIS_URL })];
    const [first, second] = servers.map((server) => queueOf(server).toKey('wait'));
    expect(first).not.toBe(second);
  });

  test('down at the start, later, or silent, writes succeed and jobs run; it is used again once back', async () => {
    const link = await faultyLink(REDIS_URL, 'down');
    cleanUps.push(link.close);
    const server = await start(await ownStore(), { REDIS_URL: link.url });
    const team = await server.team();
    const assistant = await team.key();
    await emptyInbox(server, team.adminId);
    let carried = 0;
    queueOf(server).on('completed', () => carried++);

    let cards = 0;
    async function expectNotification() {
      await assistant.rest('POST', '/slices', { title: `Card ${++cards}`, assignee: 'me' });
      await settled(server);
      expect(await team.admin.rest('GET', '/notifications/unread-count')).toEqual({ unread: cards });
    }
    async function expectRedisInUse() {
      link.set('up');
      carried = 0;
      await eventually(async () => {
        await expectNotification();
        expect(carried).toBeGreaterThan(0);
      });
    }

    await expectNotification();
    for (const fault of ['silent', 'down'] as const) {
      await expectRedisInUse();
      link.set(fault);
      await expectNotification();
    }
  });

  // Bull closes by another path while it is not waiting for a job.
  test.each([
    ['down', 'idle'],
    ['down', 'busy'],
    ['silent', 'idle'],
    ['silent', 'busy'],
  ] as const)('%s, a server that is %s still stops', async (fault, state) => {
    const link = await faultyLink(REDIS_URL, 'up');
    cleanUps.push(link.close);
    const server = await start(await ownStore(), { REDIS_URL: link.url });
    const queue = queueOf(server);
    await eventually(() => expect(queue.clients.map(({ status }) => status)).toEqual(['ready', 'ready', 'ready']));
    const [active, closed] = ['active', 'close'].map((name) => new Promise((resolve) => queue.once(name, resolve)));
    if (state === 'busy') await Promise.all([handle(server, () => closed)([1]), active]);
    link.set(fault);
    await server.stop();
    expect(queue.closed).toBe(true);
  });
});

test('REDIS_URL is checked without repeating its password', () => {
  expect(() => new Settings({ REDIS_URL: 'user:hunter2@localhost' })).toThrow(
    /^`REDIS_URL` must be a redis:\S+ or \S+ address.$/,
  );
});
