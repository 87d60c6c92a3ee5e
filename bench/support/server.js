// The built server on a scratch store. It runs in this process, so that a benchmark can load data and set the planner's
// statistics, which the embedded database allows only to the process that has it open.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { Database, Settings } from '../../dist/platform/index.js';
import { startServer } from '../../dist/server.js';

class BenchServer {
  constructor(url, key, database) {
    Object.assign(this, { url, key, database });
  }

  async rest(method, route, body) {
    return this.#send(method, `/api/v1${route}`, body);
  }

  /** The text of an MCP call. A refusal throws, so that none is ever timed as if it were work. */
  async tool(name, args) {
    const request = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } };
    const { result } = await this.#send('POST', '/mcp', request);
    if (result.isError) throw new Error(`${name} was refused: ${result.content[0].text}`);
    return result.content[0].text;
  }

  sql(text, parameters) {
    return this.database.autocommit((db) => db.rows(text, parameters));
  }

  /** From here on, the tables are analyzed only when the benchmark says so. */
  async holdStatistics(tables) {
    await this.database.vacuum?.stop();
    for (const table of tables) await this.sql(`ALTER TABLE ${table} SET (autovacuum_enabled = false)`);
  }

  async describeDatabase() {
    const [{ serverVersion }] = await this.sql('SHOW server_version');
    return `${this.database.connection.embedded ? 'embedded ' : ''}PostgreSQL ${serverVersion}`;
  }

  async #send(method, path, body) {
    const headers = { authorization: `Bearer ${this.key}`, 'content-type': 'application/json' };
    const response = await fetch(this.url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }
}

/** Runs the work on a new install: embedded, or in a database of its own on the server that DATABASE_URL names. */
export async function withServer(work, settings = {}) {
  const key = randomBytes(32).toString('hex');
  const directory = mkdtempSync(join(tmpdir(), 'throughline-bench-'));
  const scratch = process.env.DATABASE_URL ? await scratchDatabase(process.env.DATABASE_URL) : undefined;
  let running;
  try {
    running = await startServer(
      new Settings({
        DATABASE_URL: scratch?.url,
        PORT: '0',
        THROUGHLINE_DATA_DIR: directory,
        THROUGHLINE_EMBEDDINGS: 'off',
        THROUGHLINE_OWNER_KEY: key,
        THROUGHLINE_RATE_LIMIT: '0',
        ...settings,
      }),
    );
    return await work(new BenchServer(running.url, key, running.app.get(Database)));
  } finally {
    await running?.app.close();
    await scratch?.drop();
    rmSync(directory, { recursive: true, force: true });
  }
}

async function scratchDatabase(serverUrl) {
  const administer = async (sql) => {
    const client = new pg.Client(serverUrl);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  };
  const name = `throughline_bench_${randomBytes(8).toString('hex')}`;
  await administer(`CREATE DATABASE ${name}`);
  const url = Object.assign(new URL(serverUrl), { pathname: name }).href;
  return { url, drop: () => administer(`DROP DATABASE ${name} WITH (FORCE)`) };
}
