// This file imports little, so that the engine can be booting while the application loads.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDiskFull } from '../../disk.js';
import { StartupError } from '../../startup-error.js';
import { EngineThread } from './engine-thread.js';
import { lockFolder } from './folder-lock.js';

const POSTGRES_MAJOR = '19';

export interface Booted {
  thread: EngineThread;
  unlock(): void;
}

const begun = new Map<string, Promise<Booted>>();

export const clusterIn = (dataDirectory: string): string => join(dataDirectory, 'database');

/** Begins what `boot` will be asked for. A failure is reported there. */
export function bootAhead(dataDirectory: string): void {
  const booting = boot(dataDirectory);
  booting.catch(() => {});
  begun.set(dataDirectory, booting);
}

/** Locks the data folder and starts the embedded PostgreSQL in it. */
export function boot(dataDirectory: string): Promise<Booted> {
  const booting = begun.get(dataDirectory) ?? lockAndStart(dataDirectory);
  begun.delete(dataDirectory);
  return booting;
}

async function lockAndStart(dataDirectory: string): Promise<Booted> {
  mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
  const unlock = lockFolder(dataDirectory);
  const directory = clusterIn(dataDirectory);
  try {
    if (existsSync(directory)) requireSameMajor(directory);
    return { thread: await EngineThread.start(directory), unlock };
  } catch (error) {
    unlock();
    if (error instanceof StartupError) throw error;
    const wayOn = isDiskFull(error)
      ? 'The disk is full: free some room on it.'
      : 'If the folder is damaged, move it aside and restore a backup.';
    throw new StartupError(`The database in ${directory} did not start (${(error as Error).message}). ${wayOn}`);
  }
}

function requireSameMajor(directory: string): void {
  const major = readFileSync(join(directory, 'PG_VERSION'), 'utf8').trim();
  if (major === POSTGRES_MAJOR) return;
  throw new StartupError(
    `${directory} was written by PostgreSQL ${major}, and this Throughline embeds ${POSTGRES_MAJOR}. ` +
      'It was left untouched; open it with the version that wrote it.',
  );
}
