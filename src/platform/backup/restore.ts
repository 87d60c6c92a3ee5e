import { join } from 'node:path';
import { nullable, type Db } from '../../core/index.js';
import { Refusal } from '../../core/refusal.js';
import type { Settings } from '../config/settings.js';
import { connect } from '../database/connection.js';
import { changeSchema, unknownAmong } from '../database/migrate.js';
import { Archive, type Summary } from './archive.js';
import { sealedValues, tablesIn } from './catalog.js';
import { endingsBeyond, EndingsFile, type Ending } from './endings-file.js';
import { load } from './load.js';

export interface Restored extends Summary {
  /** Tables in the archive that are not Throughline's. */
  skipped: string[];
  /** How many values only the old server's secret opens. */
  sealed: number;
  /** How many endings of access the data folder has noted that the archive lacks. */
  laterEndings: number;
  unreadableEndings: number;
}

/** Builds the schema that the archive was taken from, loads it, and migrates on, all in one transaction. */
export async function restore(settings: Settings, path: string): Promise<Restored> {
  const archive = new Archive(path);
  const summary = await archive.verify();
  const unknown = unknownAmong(summary.migrations);
  if (unknown) throw archive.newer(`${summary.release}, with ${unknown}`);
  const { endings, unreadable } = await new EndingsFile(settings.dataDirectory).read();

  const connection = await connect(settings, []);
  try {
    return await changeSchema(connection.source, async (db, applyPending) => {
      if ((await tablesIn(db)).length > 0) throw notEmpty(settings);
      await applyPending(summary.migrations);
      const skipped = await load(db, archive, summary);
      await applyPending();
      const laterEndings = await leaveForFirstStart(db, endings);
      return {
        ...summary,
        skipped,
        sealed: (await sealedValues(db)).length,
        laterEndings,
        unreadableEndings: unreadable,
      };
    });
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(
      'refused',
      `${path} could not be loaded, and the store is still empty: ${(error as Error).message}.`,
    );
  } finally {
    await connection.close();
  }
}

/** They go into the store, since the first instance to start may have another data folder. Returns how many are new to it. */
async function leaveForFirstStart(db: Db, endings: Ending[]): Promise<number> {
  const noted = { id: String, at: String, kind: String, itemId: nullable(String) };
  const later = endingsBeyond(await db.rows(noted, 'SELECT id, at, kind, item_id FROM access_endings'), endings);
  await db.run('INSERT INTO last_restore (endings) VALUES ($1)', [JSON.stringify(later)]);
  return later.length;
}

/** Even a store that was only started has an admin and keys that someone may hold, so none is ever overwritten. */
function notEmpty({ databaseUrl, dataDirectory }: Settings): Refusal {
  const wayOn = databaseUrl
    ? 'Create a new database, and name that in DATABASE_URL.'
    : `Move ${join(dataDirectory, 'database')} aside, or set THROUGHLINE_DATA_DIR to a new folder.`;
  return new Refusal(
    'conflict',
    `The store is not empty, so it was left alone. A restore needs one that no server has started on. ${wayOn}`,
  );
}
