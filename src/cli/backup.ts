import { lstatSync, rmSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../core/refusal.js';
import { count } from '../core/text.js';
import { Archive, EXTENSION } from '../platform/backup/archive.js';
import { EndingsFile } from '../platform/backup/endings-file.js';
import { restore, type Restored } from '../platform/backup/restore.js';
import { writeWhole } from '../platform/backup/whole-file.js';
import type { Settings } from '../platform/config/settings.js';
import type { Connection } from './connection.js';
import { OWN_NAME } from './own-name.js';

export async function backUp(server: Connection, target = '.'): Promise<void> {
  try {
    const path = fileFor(target);
    const { rows } = await writeWhole(path, async (file, draft) => {
      const release = removeOnSignal(draft);
      try {
        await writeFile(file, download(server));
        return await new Archive(draft, "The server's answer").verify();
      } finally {
        release();
      }
    });
    console.log(`Wrote ${count(rows, 'row')} to ${path}.`);
  } catch (error) {
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall
      ? new Refusal('invalid', `Cannot write the backup to ${target} (${code}). Name another place.`)
      : error;
  }
}

export async function restoreFrom(settings: Settings, path: string): Promise<void> {
  const restored = await restore(settings, path);
  const { takenAt, skipped, sealed } = restored;
  const store = settings.databaseUrl ? 'the PostgreSQL server in DATABASE_URL' : settings.dataDirectory;
  console.log(`Restored the backup of ${takenAt} into ${store}.`);
  if (skipped.length > 0) console.log(`These tables are not Throughline's, and were skipped: ${skipped.join(', ')}.`);
  if (sealed > 0) {
    console.log(
      `It holds ${count(sealed, 'sealed secret')} (provider keys, bot tokens). To keep those working, use the old ` +
        `THROUGHLINE_SECRET, or copy the old data folder's "secret" into ${settings.dataDirectory}.`,
    );
  }
  explainAccess(restored, new EndingsFile(settings.dataDirectory));
  console.log(`Start it with "${OWN_NAME} serve".`);
}

function explainAccess({ laterEndings, unreadableEndings }: Restored, { path }: EndingsFile): void {
  console.log(
    laterEndings > 0
      ? `${path} notes ${count(laterEndings, 'ending')} of access that the backup lacks, such as revoked keys. ` +
          'What they name stays ended.'
      : `${path} notes no access that has ended since, so keys and passwords work as they did at the backup. ` +
          'If the old server had another data folder, copy its file of that name here before you start.',
  );
  if (unreadableEndings > 0) {
    console.log(`${count(unreadableEndings, 'line')} of it cannot be read, so check the members, keys and shares.`);
  }
}

function fileFor(target: string): string {
  const moment = new Date().toISOString().replaceAll(/[-:]|\.\d+/g, '');
  if (statSync(target, { throwIfNoEntry: false })?.isDirectory()) {
    return join(target, `throughline-${moment}${EXTENSION}`);
  }
  // The rename would replace a link or a device, not write through it.
  if (!target || target === '-' || lstatSync(target, { throwIfNoEntry: false })?.isFile() === false) {
    throw new Refusal('invalid', `"${target}" is not a plain file. Name a file or a folder.`);
  }
  return target;
}

/** A signal ends the process without running `finally`. Returns a function that removes the handlers. */
function removeOnSignal(path: string): () => void {
  function remove(signal: NodeJS.Signals): void {
    rmSync(path, { force: true });
    process.kill(process.pid, signal);
  }
  process.once('SIGINT', remove).once('SIGTERM', remove);
  return () => void process.off('SIGINT', remove).off('SIGTERM', remove);
}

async function* download(server: Connection): AsyncGenerator<Uint8Array> {
  const response = await server.fetch('/api/v1/backup', {});
  if (!response.ok || !response.body) throw new Refusal('refused', await server.explain(response));
  try {
    yield* response.body;
  } catch {
    throw new Refusal('unavailable', 'The server went away in mid-backup, so nothing was written. Try again.');
  }
}
