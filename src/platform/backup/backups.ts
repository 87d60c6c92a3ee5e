import { randomUUID } from 'node:crypto';
import { mkdir, open, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Refusal, Transactions } from '../../core/index.js';
import { BackgroundTask } from '../background-task.js';
import { Settings } from '../config/settings.js';
import { BackupFolder } from './backup-folder.js';
import { dump } from './dump.js';
import { OWNER_ONLY } from './whole-file.js';

const FIRST_RUN_MS = 10 * 60 * 1000;
/** Far more often than daily, since a laptop's timers stand still while it sleeps. */
const INTERVAL_MS = 60 * 60 * 1000;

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
    private readonly store: Transactions,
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
      await dump(this.store, file, signal);
      const { size } = await file.stat();
      return { size, bytes: file.createReadStream({ start: 0 }) };
    } catch (error) {
      await file.close();
      throw signal.aborted ? new Refusal('unavailable', 'The backup was interrupted. Ask for it again.') : error;
    }
  }

  async takeDaily(): Promise<void> {
    const { signal } = this.stopping;
    await new BackupFolder(this.store, this.settings.dataDirectory).takeDaily(signal).catch((error: Error) => {
      if (!signal.aborted) throw new Error(`The daily backup failed: ${error.message}`);
    });
  }

  onApplicationBootstrap(): void {
    if (!this.settings.databaseUrl) this.daily.soon(FIRST_RUN_MS);
  }

  beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    return this.daily.stop();
  }
}
