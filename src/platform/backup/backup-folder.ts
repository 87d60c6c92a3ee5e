import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { MIGRATIONS } from '../database/migrations/index.js';
import { StartupError } from '../startup-error.js';
import { EXTENSION } from './archive.js';
import { migrationsIn } from './catalog.js';
import { dump } from './dump.js';
import { inSnapshot, type Store } from './snapshot.js';
import { DRAFT_EXTENSION, writeWhole } from './whole-file.js';

/** Counted apart, so that a week of days cannot push out the last state before an upgrade. */
const KEPT = { daily: 7, 'before-migration': 3 };
type Occasion = keyof typeof KEPT;

/** The backups that the embedded store takes of itself. */
export class BackupFolder {
  private readonly path: string;

  constructor(
    private readonly store: Store,
    dataDirectory: string,
  ) {
    this.path = join(dataDirectory, 'backups');
  }

  /** Does nothing if today has had its backup. */
  async takeDaily(signal?: AbortSignal): Promise<void> {
    const today = new Date().toISOString().slice(0, 10);
    if (existsSync(this.fileOf('daily', today))) return;
    await this.take('daily', today, (file) => inSnapshot(this.store, (db) => dump(db, file, signal), signal));
  }

  /** Named by the migration to come, so that a start which fails over and over replaces one file and no others. */
  async takeBeforeMigration(): Promise<void> {
    const { length: applied } = await this.store.read(migrationsIn);
    if (applied === 0 || applied >= MIGRATIONS.length) return;
    // Nobody is being served yet, so this one needs no copy.
    const fill = (file: FileHandle): Promise<void> => this.store.read((db) => dump(db, file));
    await this.take('before-migration', String(applied + 1).padStart(3, '0'), fill).catch((error: Error) => {
      throw new StartupError(
        `The database was not migrated, because it could not first be backed up: ${error.message}. ` +
          `See that ${this.path} can be written and has room.`,
      );
    });
  }

  private async take(occasion: Occasion, label: string, fill: (file: FileHandle) => Promise<void>): Promise<void> {
    await mkdir(this.path, { recursive: true, mode: 0o700 });
    const own = (await readdir(this.path)).filter((name) => new RegExp(`^${occasion}-[\\d-]+\\.`).test(name));
    // One process holds the data folder, so a draft here is what a killed one left.
    await this.remove(own.filter((name) => name.endsWith(DRAFT_EXTENSION)));
    const path = this.fileOf(occasion, label);
    await writeWhole(path, fill);
    const earlier = own.filter((name) => name.endsWith(EXTENSION) && join(this.path, name) !== path);
    await this.remove(earlier.toSorted().slice(0, 1 - KEPT[occasion]));
  }

  private async remove(names: string[]): Promise<void> {
    for (const name of names) await rm(join(this.path, name), { force: true });
  }

  private fileOf(occasion: Occasion, label: string): string {
    return join(this.path, `${occasion}-${label}${EXTENSION}`);
  }
}
