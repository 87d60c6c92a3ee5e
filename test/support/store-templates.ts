// What `newStore` copies. Each template is made once, and is named by a hash of the code that made it.
import { createHash } from 'node:crypto';
import { appendFileSync, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PGlite } from '@electric-sql/pglite';
import type pg from 'pg';
import { Database, Settings } from '../../src/platform/index.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const CACHE = join(ROOT, 'node_modules/.cache/test-stores');
const DATABASE_CODE = 'dist/platform/database';

const ENGINE = hashOf(['package-lock.json', 'test/support/store-templates.ts']);
const SCHEMA = hashOf(
  readdirSync(join(ROOT, DATABASE_CODE), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.js'))
    .map((name) => join(DATABASE_CODE, name)),
);

/** A data folder whose embedded database has no tables. */
export const emptyFolder = () =>
  cachedFolder(`empty-${ENGINE}`, async (folder) => {
    const cluster = join(folder, 'database');
    await (await PGlite.create(cluster)).close();
    // Every start clears the buffers, and copies would take the two template databases, which are half the files.
    appendFileSync(join(cluster, 'postgresql.conf'), 'shared_buffers = 16MB\n');
    for (const oid of ['1', '4']) rmSync(join(cluster, 'base', oid), { recursive: true });
  });

export const migratedFolder = () =>
  cachedFolder(`migrated-${ENGINE}-${SCHEMA}`, async (folder) => {
    removeOutdatedFolders();
    cpSync(await emptyFolder(), folder, { recursive: true });
    await migrate({ THROUGHLINE_DATA_DIR: folder });
  });

/** Returns the name of a migrated database on the PostgreSQL server. */
export async function migratedDatabase(client: pg.Client, urlOf: (name: string) => string) {
  const name = `throughline_template_${SCHEMA}`;
  // Workers take turns, so that only one makes it. The lock ends with the connection.
  await client.query('SELECT pg_advisory_lock(hashtext($1))', [name]);
  if ((await client.query('SELECT FROM pg_database WHERE datname = $1', [name])).rowCount > 0) return name;
  const draft = `${name}_draft`;
  await client.query(`DROP DATABASE IF EXISTS ${draft}`);
  await client.query(`CREATE DATABASE ${draft}`);
  await migrate({ DATABASE_URL: urlOf(draft) });
  await client.query(`ALTER DATABASE ${draft} RENAME TO ${name}`);
  return name;
}

/** The folder is filled under another name, so that an interrupted run leaves no half-made template. */
async function cachedFolder(name: string, fill: (folder: string) => Promise<void>) {
  const folder = join(CACHE, name);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}`;
  mkdirSync(draft, { recursive: true });
  await fill(draft);
  try {
    renameSync(draft, folder);
  } catch (error) {
    // Another worker may have finished the same template first.
    if (!existsSync(folder)) throw error;
    rmSync(draft, { recursive: true });
  }
  return folder;
}

function removeOutdatedFolders() {
  const current = [`empty-${ENGINE}`, `migrated-${ENGINE}-${SCHEMA}`];
  const outdated = readdirSync(CACHE).filter((name) => !current.some((stem) => name.startsWith(stem)));
  for (const name of outdated) rmSync(join(CACHE, name), { recursive: true, force: true });
}

async function migrate(env: Record<string, string>) {
  await (await Database.open(new Settings(env), [])).onApplicationShutdown();
}

function hashOf(files: string[]) {
  const hash = createHash('sha256');
  for (const file of files.toSorted()) hash.update(readFileSync(join(ROOT, file)));
  return hash.digest('hex').slice(0, 12);
}
