import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import { isDiskFull } from '../../disk.js';

/** PostgreSQL's log grows by 16 MB at a time. */
export const ROOM_MEGABYTES = 20;
const PROBE_INTERVAL_MS = 1000;

/** Whether the data folder's disk is full: from a write that failed, until there is room to go on. */
export class DiskRoom {
  private readonly logger = new Logger('Database');
  private probing?: NodeJS.Timeout;

  constructor(private readonly dataDirectory: string) {}

  get isFull(): boolean {
    return this.probing !== undefined;
  }

  noteFull(): void {
    if (this.isFull) return;
    this.logger.error(`The disk that holds ${this.dataDirectory} is full. Free ${ROOM_MEGABYTES} MB or more on it.`);
    this.probing = setInterval(() => this.probe(), PROBE_INTERVAL_MS).unref();
  }

  stop(): void {
    clearInterval(this.probing);
    this.probing = undefined;
  }

  /** By writing, since the free space that a disk reports takes no account of quotas. */
  private probe(): void {
    const path = join(this.dataDirectory, 'room.probe');
    try {
      writeFileSync(path, Buffer.alloc(ROOM_MEGABYTES * 2 ** 20));
    } catch (error) {
      if (isDiskFull(error)) return;
    } finally {
      rmSync(path, { force: true });
    }
    this.stop();
    this.logger.warn('The disk has room again.');
  }
}
