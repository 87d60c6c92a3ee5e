import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

const SERVER_URL = process.env.DATABASE_URL;

/** Runs the work with the settings of a new install: embedded, or in a database of its own on DATABASE_URL's server. */
export async function withStore(work) {
  const directory = mkdtempSync(join(tmpdir(), 'throughline-bench-'));
  const name = `throughline_bench_${randomBytes(8).toString('hex')}`;
  if (SERVER_URL) await administer(`CREATE DATABASE ${name}`);
  try {
    return await work({
      DATABASE_URL: SERVER_URL && Object.assign(new URL(SERVER_URL), { pathname: name }).href,
      PORT: '0',
      THROUGHLINE_DATA_DIR: directory,
      THROUGHLINE_EMBEDDINGS: 'off',
      THROUGHLINE_OWNER_KEY: randomBytes(32).toString('hex'),
      THROUGHLINE_RATE_LIMIT: '0',
    });
  } finally {
    if (SERVER_URL) await administer(`DROP DATABASE ${name} WITH (FORCE)`);
    rmSync(directory, { recursive: true, force: true });
  }
}

export async function describeDatabase() {
  if (!SERVER_URL) return 'Embedded';
  const [{ version, fsync }] = await administer(
    `SELECT current_setting('server_version') AS version, current_setting('fsync') AS fsync`,
  );
  return `PostgreSQL ${version}, fsync ${fsync}`;
}

async function administer(sql) {
  const client = new pg.Client(SERVER_URL);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}
