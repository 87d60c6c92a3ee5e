// What many small edits of a long text cost, and how long a large undo takes. See docs/performance.md.
import { randomUUID } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Database, Settings } from '../dist/platform/index.js';
import { startServer } from '../dist/server.js';
import { loadCards, makeCards } from './support/cards.js';
import { loadTree } from './support/maps.js';
import { millisecondsOf } from './support/measure.js';
import { whileServing, withProcess } from './support/process.js';
import { judged, printHeading, printTable } from './support/report.js';
import { untilIndexed } from './support/search.js';
import { withStore } from './support/store.js';
import { words } from './support/text.js';

/** Together they come to 480,000 characters, which is just within the limit of one body. */
const [APPENDS, CHARACTERS] = [2000, 240];
const CARDS = 5000;
const MEGABYTE = 2 ** 20;
const IS_EMBEDDED = !process.env.DATABASE_URL;

/** Automatic backups are left out, since they come by the clock. */
function folderMegabytes(env) {
  if (!IS_EMBEDDED) return 0;
  const folder = join(env.THROUGHLINE_DATA_DIR, 'database');
  const sizeOf = (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  return readdirSync(folder, { recursive: true }).reduce((sum, name) => sum + sizeOf(name), 0) / MEGABYTE;
}

/** No other server may have the store open. */
async function historyMegabytes(env) {
  const { app } = await startServer(new Settings(env));
  const sql = `SELECT sum(pg_total_relation_size(name))::float8 FROM unnest('{changes, change_entries, change_items}'::regclass[]) name`;
  const bytes = await app.get(Database).autocommit((db) => db.value(Number, sql));
  await app.close();
  return bytes / MEGABYTE;
}

/** How far the figure rises, at its highest, during the work. */
async function riseOf(figure, everyMs, work) {
  const samples = [await figure()];
  const sampler = setInterval(() => samples.push(figure()), everyMs);
  await work().finally(() => clearInterval(sampler));
  return Math.max(...(await Promise.all([...samples, figure()]))) - samples[0];
}

/** Over REST and with an Idempotency-Key, which is the way that stores the most. */
async function append(server, block) {
  const { headers } = server;
  for (let n = 0; n < APPENDS; n++) {
    server.headers = { ...headers, 'idempotency-key': randomUUID() };
    const appendContent = `${words(80).slice(0, CHARACTERS - 1)}\n`;
    await server.rest('PATCH', `/blocks/${block}`, { patch: { appendContent } });
  }
  server.headers = headers;
  await untilIndexed(server);
}

async function undoAppends(server, block, since) {
  const [{ actor }] = (await server.rest('GET', '/changes?limit=1')).changes;
  const { undone } = await server.rest('POST', '/changes/undo', { key: actor.keyId, since });
  const { content } = await server.rest('GET', `/blocks/${block}`);
  if (undone !== APPENDS || content) throw new Error('The appends were not all undone');
}

async function measureAppends(env) {
  const [block] = (await whileServing(env, (server) => loadTree(server, 1))).ids;
  const [historyBefore, folderBefore] = [await historyMegabytes(env), folderMegabytes(env)];
  const since = new Date().toISOString();
  const peak = await whileServing(env, (server) =>
    riseOf(
      () => folderMegabytes(env),
      500,
      () => append(server, block),
    ),
  );
  const folder = folderMegabytes(env) - folderBefore;
  const history = (await historyMegabytes(env)) - historyBefore;
  // A new process has no spare memory left over from the appends, in which the undo could hide.
  const memory = await whileServing(env, (server) =>
    riseOf(server.megabytes, 50, () => undoAppends(server, block, since)),
  );
  return { history, folder, peak, memory };
}

async function timeUndoOfImport(server) {
  await loadCards(server, makeCards(CARDS));
  const [{ id }] = (await server.rest('GET', '/changes?limit=1')).changes;
  return (await millisecondsOf(() => server.rest('POST', '/changes/undo', { id }))) / 1000;
}

const { history, folder, peak, memory } = await withStore(measureAppends);
const seconds = await withProcess(timeUndoOfImport);
const row = (name, figure, most) => [name, judged(figure.toFixed(1), figure < most), most];
await printHeading('History');
printTable(
  ['Figure', 'Measured', 'Under'],
  [
    row(`History added by ${APPENDS} appends, MB`, history, 20),
    ...(IS_EMBEDDED ? [row('Data folder added, MB', folder, 60), row('The same at its highest, MB', peak, 60)] : []),
    row('Resident memory added by their undo, MB', memory, 100),
    row(`Undo of an import of ${CARDS} cards, seconds`, seconds, 2.5),
  ],
);
