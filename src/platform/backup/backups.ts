import { randomUUID } from 'node:crypto';
import { mkdir, open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Refusal } from '../../core/index.js';
import { BackgroundTask } from '../background-task.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { clusterIn } from '../database/embedded/boot.js';
import { LiveCopy } from '../database/embedded/live-copy.js';
import { isDiskFull } from '../disk.js';
import { BackupFolder } from './backup-folder.js';
import { dump } from './dump.js';
import { inSnapshot } from './snapshot.js';
import { OWNER_ONLY } from './whole-file.js';

const FIRST_RUN_MS = 10 * 60 * 1000;
/** Far more often than daily, since a laptop's timers stand still while it sleeps. */
const INTERVAL_MS = 60 * 60 * 1000;
const NO_ROOM =
  "The disk that holds the server's data folder is too full for a backup. Free some room on it, and ask again.";

export interface Download {
  bytes: Readable;
  size: number;
}

/** The running server's backups: on request, and daily of the embedded store. */
@Injectable()
export class Backups implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly daily = new BackgroundTask(Backups.name, () => this.takeDaily(), INTERVAL_MS);
  private readonly stopping = new AbortController();

  constructor(
    private readonly store: Database,
    private readonly settings: Settings,
  ) {}

  /** The archive is finished in a file before any of it is sent, so a slow reader holds that file and no connection. */
  async download(callerGone: AbortSignal): Promise<Download> {
    await mkdir(this.settings.dataDirectory, { recursive: true, mode: 0o700 });
    const path = join(this.settings.dataDirectory, `download-${randomUUID()}`);
    const file = await open(path, 'wx+', OWNER_ONLY);
    const signal = AbortSignal.any([callerGone, this.stopping.signal]);
    try {
      // Without a name it lasts only while it is open, however this process ends.
      await unlink(path);
      await inSnapshot(this.store, (db) => dump(db, file, signal), signal);
      const { size } = await file.stat();
      return { size, bytes: file.createReadStream({ start: 0 }) };
    } catch (error) {
      await file.close();
      if (isDiskFull(error)) throw new Refusal('unavailable', NO_ROOM);
      throw signal.aborted ? new Refusal('unavailable', 'The backup was interrupted. Ask for it again.') : error;
    }
  }

  async takeDaily(): Promise<void> {
    const { signal } = this.stopping;
    await new BackupFolder(this.store, this.settings.dataDirectory).takeDaily(signal).catch((error: Error) => {
      if (!signal.aborted) throw new Error(`The daily backup failed: ${error.message}`);
    });
  }

  async onApplicationBootstrap(): Promise<void> {
    if (this.settings.databaseUrl) return;
    this.daily.soon(FIRST_RUN_MS);
    // A server that was killed in mid-backup leaves its copy behind.
    await new LiveCopy(clusterIn(this.settings.dataDirectory)).remove();
  }

  beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    return this.daily.stop();
  }
}
