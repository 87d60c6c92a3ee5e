import fs from 'node:fs';
import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { vector } from '@electric-sql/pglite-pgvector';
import { StartupError } from '../../startup-error.js';
import { lockFolder } from './folder-lock.js';

const POSTGRES_MAJOR = '19';

/** PGlite starts with `-F`, which turns fsync off. */
const DURABLE_START = PGlite.defaultStartParams
  .filter((parameter) => parameter !== '-F')
  .concat('-c', 'fsync=on', '-c', 'wal_sync_method=fsync');

export interface Engine {
  pglite: PGlite;
  close(): Promise<void>;
}

/** Opens the embedded PostgreSQL in the data folder, creating it the first time. */
export async function openEngine(dataDirectory: string): Promise<Engine> {
  fs.mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(dataDirectory);
  try {
    const directory = join(dataDirectory, 'database');
    if (!fs.existsSync(directory)) await createCluster(directory);
    requireSameMajor(directory);
    const pglite = await PGlite.create(directory, { extensions: { pg_trgm, vector }, startParams: DURABLE_START });
    passFsyncToDisk(pglite);
    return { pglite, close: () => pglite.close().finally(unlock) };
  } catch (error) {
    unlock();
    throw error;
  }
}

/** Built aside and renamed, so that an interrupted first start leaves nothing half made. */
async function createCluster(directory: string): Promise<void> {
  const draft = `${directory}.new`;
  fs.rmSync(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  fs.renameSync(draft, directory);
}

function requireSameMajor(directory: string): void {
  const major = fs.readFileSync(join(directory, 'PG_VERSION'), 'utf8').trim();
  if (major === POSTGRES_MAJOR) return;
  throw new StartupError(
    `${directory} was written by PostgreSQL ${major}, and this Throughline embeds ${POSTGRES_MAJOR}. ` +
      'It was left untouched; open it with the version that wrote it.',
  );
}

interface HostFileNode {
  stream_ops: { fsync?: (stream: { nfd?: number }) => number };
}

/** Emscripten's file layer drops fsync. All its host files share one table of operations, so one patch serves them. */
function passFsyncToDisk(pglite: PGlite): void {
  const node = pglite.Module.FS.lookupPath('/pglite/data/PG_VERSION', {}).node as unknown as HostFileNode;
  node.stream_ops.fsync = ({ nfd }) => {
    // Directories are opened without a host descriptor.
    if (nfd !== undefined) fs.fsyncSync(nfd);
    return 0;
  };
}
