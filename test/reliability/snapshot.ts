import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, jest } from '@jest/globals';
import type { DomainEvent } from '../../src/core/index.js';
import { BackgroundTask, EventLog } from '../../src/platform/index.js';
import type { TestServer } from '../support/server.js';

/** The tasks that a world needs. The others, such as the search indexer, would write at moments of their own. */
const NEEDED_TASKS = ['EventLog', 'JobRunner', 'BotSupervisor'];

/** Columns that the use of a key, or the polling of a bot, changes whatever the call. */
const RESTLESS: Record<string, RegExp> = {
  keys: /^last_used_at$/,
  bots: /^sealed_token$/,
  bot_leases: /^(?!bot_id$)/,
};

const UNFINISHED =
  'SELECT FROM events WHERE seq IS NULL OR seq > $1 UNION ALL SELECT FROM jobs WHERE failed_at IS NULL';

/** Tells what a call left behind: in any table of the store, and in the ears of the event log's listeners. */
export function useSnapshots(server: TestServer) {
  const { soon } = BackgroundTask.prototype;
  jest.spyOn(BackgroundTask.prototype, 'soon').mockImplementation(function (delayMs) {
    if (NEEDED_TASKS.includes(this.name)) soon.call(this, delayMs);
  });
  const heard: DomainEvent[] = [];
  beforeAll(async () => {
    server.app.get(EventLog).listen((event) => heard.push(event));
    await defineDigests(server);
  });
  const digests = async (): Promise<Record<string, string>> => (await server.sql('SELECT digests()'))[0].digests;

  /** Waits for the background to come to rest, and answers a function that says what has happened since. */
  return async function snapshot() {
    while ((await server.sql(UNFINISHED, [heard.at(-1)?.seq ?? 0])).length > 0) await sleep(10);
    const [before, heardBefore] = [await digests(), heard.length];
    return async () => ({
      tables: Object.entries(await digests()).flatMap(([table, digest]) => (digest === before[table] ? [] : table)),
      events: heard.slice(heardBefore).map(({ type }) => type),
    });
  };
}

/** As a function in the database, so that the long statement is planned once. */
async function defineDigests(server: TestServer) {
  const tables = await server.sql(
    `SELECT table_name::text AS name, array_agg(column_name::text) AS columns
     FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
     WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' GROUP BY table_name`,
  );
  const entries = tables.map(({ name, columns }) => {
    const row = columns.filter((column) => !RESTLESS[name]?.test(column)).map((column) => `"${column}"`);
    return `('${name}', (SELECT sum(hashtextextended(ROW(${row})::text, 0)) FROM "${name}"))`;
  });
  await server.sql(`CREATE FUNCTION digests() RETURNS json LANGUAGE plpgsql AS $$
    BEGIN RETURN (SELECT json_object_agg(name, digest::text) FROM (VALUES ${entries}) AS t (name, digest)); END $$`);
}
