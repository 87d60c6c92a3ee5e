import { randomUUID } from 'node:crypto';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

/** With TEST_DATABASE_URL, the suite runs on that PostgreSQL server, in databases of its own. */
const serverUrl = process.env.TEST_DATABASE_URL;
export const onPostgres = Boolean(serverUrl);

export interface Store {
  /** The settings that point a server at this store. */
  env: Record<string, string>;
  remove(): Promise<void>;
}

export async function newStore({ embedded = !onPostgres } = {}): Promise<Store> {
  const directory = mkdtempSync(join(tmpdir(), 'throughline-test-'));
  const env = {
    THROUGHLINE_DATA_DIR: directory,
    THROUGHLINE_EMBEDDINGS: 'off',
    THROUGHLINE_RATE_LIMIT: '0',
    PORT: '0',
  };
  const removeFolder = async () => rmSync(directory, { recursive: true, force: true });
  if (embedded) {
    cpSync(process.env.TEST_EMPTY_CLUSTER, join(directory, 'database'), { recursive: true });
    return { env, remove: removeFolder };
  }
  const name = `throughline_test_${randomUUID().replaceAll('-', '')}`;
  await administer(`CREATE DATABASE ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    env: { ...env, DATABASE_URL: url.href },
    remove: () => administer(`DROP DATABASE ${name} WITH (FORCE)`).then(removeFolder),
  };
}

async function administer(sql: string) {
  const client = new pg.Client(serverUrl);
  await client.connect();
  await client.query(sql).finally(() => client.end());
}
