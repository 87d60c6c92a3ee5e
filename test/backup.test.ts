import assert from 'node:assert/strict';
import console from 'node:console';
import fs from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { backUp } from '../src/cli/backup.js';
import { Connection } from '../src/cli/connection.js';
import { loadDemo } from '../src/cli/demo/demo.js';
import type { Db } from '../src/core/index.js';
import { BackupFolder } from '../src/platform/backup/backup-folder.js';
import { restore } from '../src/platform/backup/restore.js';
import { inSnapshot } from '../src/platform/backup/snapshot.js';
import { connect } from '../src/platform/database/connection.js';
import { MIGRATIONS } from '../src/platform/database/migrations/index.js';
import { sqlMigration, type Migration } from '../src/platform/database/migrations/sql-migration.js';
import { Transaction } from '../src/platform/database/transaction.js';
import { Database, Settings } from '../src/platform/index.js';
import { Client } from './support/client.js';
import { describeSlow, slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { OWNER_KEY, TestServer } from './support/server.js';
import { newStore, type Store } from './support/store.js';

/** Spelled out here too, so that a table cannot drop out of backups without this file saying so. */
const NOT_BACKED_UP = ['attempts', 'job_queue', 'last_restore', 'migrations', 'readings', 'upload_parts', 'uploads'];
const REBUILT = ['search_postings'];

const folder = fs.mkdtempSync(join(tmpdir(), 'throughline-backups-'));
const stores: Store[] = [];
const log = jest.spyOn(console, 'log').mockImplementation(() => {});

afterAll(async () => {
  log.mockRestore();
  for (const store of stores) await store.remove();
  fs.rmSync(folder, { recursive: true });
});

async function emptyStore(options?: Parameters<typeof newStore>[0]) {
  stores.push(await newStore({ migrated: false, ...options }));
  return Object.assign(stores.at(-1), { settings: new Settings(stores.at(-1).env) });
}

const connectionOf = ({ url, secret }: Client) =>
  new Connection(new Settings({ THROUGHLINE_URL: url, THROUGHLINE_KEY: secret }), 'operator');
const linesIn = (file: string) => gunzipSync(fs.readFileSync(file)).toString().trimEnd().split('\n');

function fileOf(bytes: Buffer | string) {
  fs.writeFileSync(join(folder, 'altered'), bytes);
  return join(folder, 'altered');
}

async function inStore<T>(store: Store, work: (database: Database) => Promise<T>) {
  const database = await Database.open(new Settings(store.env), []);
  return work(database).finally(() => database.onApplicationShutdown());
}

/** Every row of every table as PostgreSQL prints it, found without the backup's own code. */
async function contentsOf(db: Db) {
  await db.rows({}, 'SET LOCAL TimeZone = UTC');
  const contents: Record<string, string[]> = {};
  for (const { name } of await db.rows({}, `SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'`)) {
    if (NOT_BACKED_UP.includes(name)) continue;
    contents[name] = (await db.rows({}, `SELECT (t.*)::text AS row FROM ${name} t`)).map(({ row }) => row).toSorted();
  }
  const rules = await db.rows(
    {},
    `SELECT conname || pg_get_constraintdef(oid) AS rule FROM pg_constraint WHERE contype = 'f'
     UNION ALL SELECT pg_get_triggerdef(oid) || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal`,
  );
  return { contents, rules: rules.map(({ rule }) => rule).toSorted() };
}

describeSlow('a backup of the demo workspace, taken during writes', () => {
  const server = new TestServer();
  const archive = join(folder, 'demo.jsonl.gz');
  let assistant: Client;
  let atSnapshot: Awaited<ReturnType<typeof contentsOf>>;
  let written = 0;
  let servedMeanwhile: { title: string };

  beforeAll(async () => {
    await server.start(await emptyStore({ embedded: true, migrated: true }));
    await loadDemo(connectionOf(server.operator), 'demo');
    assistant = new Client(server.url, log.mock.calls.join().match(/tl_[\w-]{43}/)[0]);
    await eventually(async () => assert.equal((await server.sql('SELECT FROM search_postings LIMIT 1')).length, 1));

    const write = () => assistant.rest('POST', '/slices', { title: `Written meanwhile ${++written}` });
    // Looks at the store from inside the backup's own transaction, to know what the archive should hold.
    const { values } = Transaction.prototype;
    const spy = jest.spyOn(Transaction.prototype, 'values').mockImplementation(async function (...query) {
      if (query[1].startsWith('FETCH') && !atSnapshot) {
        atSnapshot = await contentsOf(this);
        servedMeanwhile = await write();
      }
      return values.apply(this, query);
    });
    await write();
    const backup = { done: false };
    const writers = [1, 2, 3].map(async () => {
      while (!backup.done) await write();
    });
    await backUp(connectionOf(server.operator), archive).finally(() => (backup.done = true));
    await Promise.all(writers);
    spy.mockRestore();
  }, 120_000);
  afterAll(() => server.stop());

  test('has every table, and only its owner may read it', () => {
    const tables = linesIn(archive).flatMap((line) => JSON.parse(line).table ?? []);
    expect([...tables, ...REBUILT].toSorted()).toEqual(Object.keys(atSnapshot.contents).toSorted());
    expect(fs.statSync(archive).mode & 0o777).toBe(0o600);
  });

  test('holds what was written before it, and neither holds nor delays a write made while it is read', () => {
    const text = linesIn(archive).join();
    expect(text).toContain('"Written meanwhile 1"');
    expect(servedMeanwhile.title).toMatch(/^Written meanwhile/);
    expect(text).not.toContain(`"${servedMeanwhile.title}"`);
    expect(fs.readdirSync(server.store.env.THROUGHLINE_DATA_DIR)).not.toContain('database.copy');
  });

  test('restores to the other kind of store and back, where keys, search and new writes work', async () => {
    const [there, back] = [await emptyStore(), await emptyStore({ embedded: true })];
    await restore(there.settings, archive);
    await inStore(there, async (database) => {
      expect(await database.read(contentsOf)).toEqual(atSnapshot);
      await new BackupFolder(database, folder).takeDaily();
    });
    await restore(back.settings, join(folder, 'backups', fs.readdirSync(join(folder, 'backups'))[0]));
    expect(await inStore(back, (database) => database.read(contentsOf))).toEqual(atSnapshot);

    const restored = await new TestServer().start(there);
    try {
      const client = assistant.at(restored.url);
      expect(JSON.stringify(await client.rest('GET', '/search?query=meanwhile'))).toContain('Written meanwhile');
      const [{ max }] = await restored.sql('SELECT max(id) FROM slices');
      await client.rest('POST', '/slices', { title: 'Afterwards' });
      expect((await restored.sql(`SELECT id FROM slices WHERE title = 'Afterwards'`))[0].id).toBeGreaterThan(max);
      expect(await restored.sql('SELECT sum(total) AS cards FROM slice_counts')).toEqual([
        { cards: atSnapshot.contents.slices.length + 1 },
      ]);
    } finally {
      await restored.stop();
    }
    await expect(restore(there.settings, archive)).rejects.toThrow(/not empty, so it was left alone/);
  }, 120_000);

  test('is refused once it is altered, and the store stays empty', async () => {
    const { settings } = await emptyStore();
    const [bytes, lines] = [fs.readFileSync(archive), linesIn(archive)];
    const edited = (from: string | RegExp, to: string) => gzipSync(lines.join('\n').replace(from, to));
    const cases: [Buffer | string, RegExp][] = [
      ['title,status', /not a Throughline backup/],
      [gzipSync('{}'), /not a Throughline backup/],
      ['', /cut short/],
      [bytes.subarray(0, -4), /cut short/],
      [gzipSync(lines.slice(0, -1).join('\n')), /cut short/],
      [Buffer.from(bytes).fill(7, bytes.length - 200, bytes.length - 190), /damaged/],
      [edited(/\n\[.*/, ''), /damaged: it has \d+ rows of/],
      [edited('"version":1', '"version":2'), /newer Throughline/],
      [edited('"migrations":[', '"migrations":["later-0000000009999",'), /newer Throughline/],
      [edited(/\n{"table":"bots".*/, ''), /lacks the table bots/],
      [edited(/(?<="table":"workspaces".*\n\[")\w{8}/, '00000000'), /still empty: .*foreign key/],
    ];
    for (const [content, sentence] of cases) await expect(restore(settings, fileOf(content))).rejects.toThrow(sentence);
    await expect(restore(settings, join(folder, 'absent'))).rejects.toThrow('Cannot read');

    const { source, close } = await connect(settings, []);
    expect(await source.query(`SELECT FROM pg_tables WHERE schemaname = 'public'`).finally(close)).toEqual([]);
  }, 120_000);

  test('is only for an unbound full key of the first admin, and a refusal leaves the file as it was', async () => {
    const team = await server.team();
    const { email } = await server.operator.rest('GET', '/me');
    const { userId } = await team.admin.rest('POST', '/members', { email, role: 'admin' });
    const before = [fs.readdirSync(folder), fs.readFileSync(archive)];
    for (const client of [assistant, team.admin, await team.key({ userId, kind: 'full' })]) {
      await expect(backUp(connectionOf(client), archive)).rejects.toThrow("server's first admin");
    }
    expect((await new Client(server.url, 'unknown').request('GET', '/backup')).status).toBe(401);
    expect([fs.readdirSync(folder), fs.readFileSync(archive)]).toEqual(before);
  });

  test('holds no connection for a reader that has stalled', async () => {
    // More than the sockets will buffer, even compressed.
    await server.sql(
      `CREATE TABLE ballast AS SELECT (SELECT string_agg(md5(random()::text), '') FROM generate_series(1, 2000)) AS noise
       FROM generate_series(1, 300)`,
    );
    const response = await new Promise<IncomingMessage>((resolve) =>
      get(`${server.url}/api/v1/backup`, { headers: { authorization: `Bearer ${OWNER_KEY}` } }, resolve),
    );
    expect((await assistant.request('POST', '/slices', { title: 'While it stalls' })).status).toBe(201);
    expect([response.statusCode, response.complete]).toEqual([200, false]);
    response.destroy();
  });
});

describe("the embedded store's own backups", () => {
  const released = [...MIGRATIONS];
  const addsTable = sqlMigration(
    9001,
    'adds',
    `CREATE TABLE samples (
       id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, twin bigint REFERENCES samples,
       big bigint, doubled numeric GENERATED ALWAYS AS (big * 2.0) STORED,
       ratio float8, raw json, doc jsonb, bytes bytea, at timestamptz, words text[], sealed_note text);
     INSERT INTO samples (big) VALUES (0)`,
  );
  const renames = sqlMigration(9002, 'renames', 'ALTER TABLE samples RENAME big TO large');
  const fails = sqlMigration(9002, 'fails', 'SELECT 1 / 0');
  const upgradeTo = (...further: Migration[]) => MIGRATIONS.splice(0, Infinity, ...released, ...further);
  let store: Store;
  const backups = () => join(store.env.THROUGHLINE_DATA_DIR, 'backups');

  beforeAll(async () => void (store = await emptyStore({ embedded: true })));
  afterEach(() => void upgradeTo());

  slowTest(
    'one comes before a migration, and restores exactly in a later release',
    async () => {
      upgradeTo(addsTable);
      const before = await inStore(store, async (database) => {
        await database.write((db) =>
          db.rows(
            {},
            String.raw`INSERT INTO samples (twin, big, ratio, raw, doc, bytes, at, words, sealed_note) VALUES
             (3, 9223372036854775807, 0.1::float8 + 0.2, E'{"b": 1,\n "a": 1.50, "a": "\\u0000"}', 'null', '\x00ff0a',
              '2026-01-02 03:04:05.678901+02', '{NULL,"NULL","a,b",""}', repeat(E'é😀\u2028\r\n"\\', 20000)),
             (2, -9007199254740993, '-0', 'null', '1e400', '', '-infinity', '{}', ''),
             (NULL, NULL, 'NaN', NULL, NULL, NULL, NULL, NULL, NULL), (NULL, 5, 0, NULL, NULL, NULL, NULL, NULL, NULL);
           DELETE FROM samples WHERE id = 5`,
          ),
        );
        const contents = await database.read(contentsOf);
        await database.write((db) => db.rows({}, 'CREATE TABLE not_ours AS SELECT 1 AS one'));
        return contents;
      });
      expect(fs.existsSync(backups())).toBe(false);

      upgradeTo(addsTable, fails);
      await expect(inStore(store, async () => {})).rejects.toThrow('is unchanged');
      const [name] = fs.readdirSync(backups());
      expect(name).toMatch(/^before-migration-\d{3}\.jsonl\.gz$/);

      upgradeTo(addsTable, renames);
      const later = await emptyStore();
      expect(await restore(later.settings, join(backups(), name))).toMatchObject({ skipped: ['not_ours'], sealed: 2 });
      await inStore(later, async (database) => {
        expect(await database.read(contentsOf)).toEqual(before);
        const added = await database.write((db) => db.one({}, 'INSERT INTO samples (large) VALUES (1) RETURNING id'));
        expect(added).toEqual({ id: 6 });
      });
    },
    120_000,
  );

  slowTest('a snapshot is of one moment, through writes, vacuums and checkpoints', async () => {
    await inStore(await emptyStore({ embedded: true, migrated: true }), async (database) => {
      const run = (sql: string) => database.autocommit((db) => db.run(sql));
      await run(
        `CREATE TABLE rounds AS SELECT n, 0 AS round, repeat('x', 500) AS padding FROM generate_series(1, 3000) n`,
      );
      const writer = { round: 0, done: false };
      const writing = (async () => {
        while (!writer.done) {
          await run('UPDATE rounds SET round = round + 1');
          if (++writer.round % 5 === 0) await run('VACUUM rounds');
          if ([3, 10, 30].includes(writer.round)) await run('SELECT pg_switch_wal(); CHECKPOINT');
        }
      })();
      const check = async () => {
        const acknowledged = writer.round;
        await inSnapshot(database, async (db) => {
          const rounds = await db.rows({}, 'SELECT round, count(*) FROM rounds GROUP BY round');
          expect(rounds).toEqual([{ round: expect.any(Number), count: 3000 }]);
          expect(rounds[0].round).toBeGreaterThanOrEqual(acknowledged);
        });
      };
      await check()
        .then(check)
        .finally(() => (writer.done = true));
      await writing;
    });
  });

  slowTest('one is taken each day, and a week of them is kept', async () => {
    upgradeTo(addsTable);
    const days = [1, 2, 3, 4, 5, 6, 7, 8].map((day) => `daily-2020-01-0${day}.jsonl.gz`);
    const others = [...fs.readdirSync(backups()), 'mine.jsonl.gz'];
    for (const name of [...days, `${days[0]}.abc.partial`, 'mine.jsonl.gz'])
      fs.writeFileSync(join(backups(), name), '');
    await inStore(store, async (database) => {
      const own = new BackupFolder(database, store.env.THROUGHLINE_DATA_DIR);
      await own.takeDaily();
      const today = fs.readdirSync(backups()).findLast((name) => name.startsWith('daily'));
      const { ino } = fs.statSync(join(backups(), today));
      await own.takeDaily();
      expect(fs.statSync(join(backups(), today)).ino).toBe(ino);
      expect(fs.readdirSync(backups())).toEqual([...others, ...days.slice(2), today].toSorted());
    });
  });
});
