/** @faultyDisk */
import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { prepared } from '../src/core/index.js';
import { MIGRATIONS } from '../src/platform/database/migrations/index.js';
import { sqlMigration, type Migration } from '../src/platform/database/migrations/sql-migration.js';
import { Database, FolderInUseError, Settings } from '../src/platform/index.js';
import { Client } from './support/client.js';
import { slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { useInstallations } from './support/process.js';
import { OWNER_KEY } from './support/server.js';
import { describeEmbedded, newStore, type Store } from './support/store.js';

const open = (store: Store) => Database.open(new Settings(store.env), []);
const newInstallation = useInstallations();

describeEmbedded('the embedded database', () => {
  let store: Store;
  let database: Database;
  const addRow = () => database.write((db) => db.rows({}, 'INSERT INTO samples DEFAULT VALUES'));

  beforeAll(async () => {
    store = await newStore({ embedded: true });
    database = await open(store);
    await database.write((db) => db.rows({}, 'CREATE TABLE samples (at timestamptz DEFAULT now())'));
  });
  afterAll(async () => {
    await database.onApplicationShutdown();
    await store.remove();
  });

  test('syncs its log to disk for each commit, and not for a read', async () => {
    const logSyncs = () => fs.statSync(join(store.env.THROUGHLINE_DATA_DIR, 'log-syncs')).size;
    const before = logSyncs();
    for (let commits = 1; commits <= 20; commits++) {
      await addRow();
      await database.read((db) => db.rows({}, 'TABLE samples'));
      expect(logSyncs() - before).toBe(commits);
    }
  });

  slowTest('vacuums and analyses a table that has grown', async () => {
    const rowsKnownToPlanner = () =>
      database.read((db) => db.one({}, `SELECT reltuples FROM pg_class WHERE relname = 'samples'`));
    await addRow();
    expect(await rowsKnownToPlanner()).toEqual({ reltuples: -1 });
    await database.write((db) => db.rows({}, 'INSERT INTO samples SELECT now() FROM generate_series(1, 5000)'));
    await eventually(async () => expect((await rowsKnownToPlanner()).reltuples).toBeGreaterThan(0));
  });

  test('keeps a prepared statement, and prepares it again on a new connection', async () => {
    const ask = () => database.read((db) => db.one({}, prepared('SELECT $1::int AS answer'), [42]));
    const kept = `SELECT FROM pg_prepared_statements WHERE statement LIKE '%AS answer'`;
    await ask();
    expect(await database.read((db) => db.rows({}, kept))).toHaveLength(1);
    const runner = database.connection.source.createQueryRunner();
    await (await runner.connect()).end();
    await runner.release();
    expect(await ask()).toEqual({ answer: 42 });
  });

  test("refuses another PostgreSQL's folder, and leaves it as it was", async () => {
    const other = await newStore({ embedded: true });
    const cluster = join(other.env.THROUGHLINE_DATA_DIR, 'database');
    fs.writeFileSync(join(cluster, 'PG_VERSION'), '16\n');
    const contents = () => [fs.readdirSync(cluster), fs.readFileSync(join(cluster, 'global/pg_control'))];
    const before = contents();
    await expect(open(other)).rejects.toThrow('written by PostgreSQL 16');
    expect(contents()).toEqual(before);
    await other.remove();
  });

  slowTest('admits one process, whose killing neither blocks the next nor loses what it acknowledged', async () => {
    const installation = await newInstallation({ embedded: true });
    const server = await installation.serve({ THROUGHLINE_OWNER_KEY: OWNER_KEY });
    await expect(open(installation.store)).rejects.toThrow(FolderInUseError);

    const owner = new Client(server.url, OWNER_KEY);
    const acknowledged = [];
    const writes = Array.from({ length: 60 }, async (_, index) => {
      const { email } = await owner.rest('POST', '/members', { email: `member-${index}@example.com` });
      if (acknowledged.push(email) === 30) await server.kill();
    });
    await Promise.allSettled(writes);
    expect(server.child.signalCode).toBe('SIGKILL');

    const reopened = await open(installation.store);
    const users = await reopened.read((db) => db.rows({}, 'SELECT email FROM users'));
    await reopened.onApplicationShutdown();
    expect(users.map(({ email }) => email)).toEqual(expect.arrayContaining(acknowledged));
  });
});

describe('migrations', () => {
  let store: Store;
  const addsTable = sqlMigration(9001, 'adds', 'CREATE TABLE added (); DELETE FROM samples');
  const fails = sqlMigration(9002, 'fails', 'SELECT 1 / 0');

  /** Opens the store as a version with these further migrations would, and runs one statement. */
  async function query(sql: string, further: Migration[] = []) {
    const known = MIGRATIONS.length;
    MIGRATIONS.push(...further);
    const database = await open(store).finally(() => MIGRATIONS.splice(known));
    return database.write((db) => db.rows({}, sql)).finally(() => database.onApplicationShutdown());
  }

  beforeAll(async () => {
    store = await newStore();
    await query(`CREATE TABLE samples AS SELECT 'kept' AS value`);
  });
  afterAll(() => store.remove());

  slowTest('one that fails takes back those before it, and the old version still opens the store', async () => {
    await expect(query('SELECT 1', [addsTable, fails])).rejects.toThrow('is unchanged: division by zero');
    expect(await query(`SELECT value, to_regclass('added') AS added FROM samples`)).toEqual([
      { value: 'kept', added: null },
    ]);
  });

  slowTest('a store from a newer version is refused', async () => {
    await query('TABLE added', [addsTable]);
    await expect(query('SELECT 1')).rejects.toThrow('written by a newer Throughline');
  });
});
