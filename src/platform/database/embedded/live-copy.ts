// Copies a running PostgreSQL's folder without asking anything of it. The copy is taken in the order in which a start
// after a crash needs it: the control file, which names the last checkpoint, then the tables, then the log. Replaying
// the log from that checkpoint mends every page that changed while it was being copied.
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, open, readdir, readFile, rm, stat, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Refusal } from '../../../core/index.js';
import { ROOM_MEGABYTES } from './disk-room.js';

const CONTROL_FILE = join('global', 'pg_control');
const LOG = 'pg_wal';
const TEMPLATE_DATABASES = [join('base', '1'), join('base', '4')];
const SEGMENT_NAME = /^[\dA-F]{8}([\dA-F]{8})([\dA-F]{8})$/;
const SEGMENT_BYTES = 16n * 2n ** 20n;
const ATTEMPTS = 10;
/** What a copy leaves free, so that it never stops the engine. */
const SPARE_BYTES = 2 * ROOM_MEGABYTES * 2 ** 20;

export class LiveCopy {
  readonly path: string;

  constructor(private readonly original: string) {
    this.path = `${original}.copy`;
  }

  /** The copy holds every commit made before the call, and is of one moment. */
  async take(signal?: AbortSignal): Promise<void> {
    const control = (): Promise<Buffer> => readFile(join(this.original, CONTROL_FILE));
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      await this.remove();
      const before = await control();
      await this.copyFolder('', signal);
      await this.copyLog(signal);
      // A checkpoint meanwhile may have removed a part of the log that the copy needs.
      if (before.equals(await control())) return;
    }
    throw new Refusal('unavailable', 'The database is changing too fast to be copied. Try again after the import.');
  }

  remove(): Promise<void> {
    return rm(this.path, { recursive: true, force: true });
  }

  private async copyFolder(folder: string, signal?: AbortSignal): Promise<void> {
    await mkdir(join(this.path, folder), { mode: 0o700 });
    for (const entry of await readdir(join(this.original, folder), { withFileTypes: true })) {
      const name = join(folder, entry.name);
      if (TEMPLATE_DATABASES.includes(name)) continue;
      if (entry.isDirectory()) await this.copyFolder(name, signal);
      else if (folder !== LOG) await this.copyFile(name, signal).catch(unlessGone);
    }
  }

  private async copyLog(signal?: AbortSignal): Promise<void> {
    for (const name of (await readdir(join(this.original, LOG))).toSorted()) {
      if (await this.isInUse(name).catch(unlessGone)) await this.copyFile(join(LOG, name), signal).catch(unlessGone);
    }
  }

  /** Most of the log's files are spares, whose first page does not yet bear the position that their name gives. */
  private async isInUse(segment: string): Promise<boolean> {
    const [, high, low] = SEGMENT_NAME.exec(segment) ?? [];
    if (!high) return false;
    const file = await open(join(this.original, LOG, segment));
    const { buffer } = await file.read(Buffer.alloc(16), 0, 16, 0).finally(() => file.close());
    return buffer.readBigUInt64LE(8) === (BigInt(`0x${high}`) << 32n) + BigInt(`0x${low}`) * SEGMENT_BYTES;
  }

  /** By streams, since on Windows `copyFile` would keep the engine from opening the file. */
  private async copyFile(name: string, signal?: AbortSignal): Promise<void> {
    const [from, to] = [join(this.original, name), join(this.path, name)];
    const [{ size }, { bavail, bsize }] = await Promise.all([stat(from), statfs(this.path)]);
    if (bavail * bsize < size + SPARE_BYTES) throw new Error('ENOSPC: no room for a copy of the database');
    const highWaterMark = Math.min(size + 1, 2 ** 20);
    await pipeline(createReadStream(from, { highWaterMark }), createWriteStream(to, { mode: 0o600 }), { signal });
  }
}

/** The log tells of a file that was removed meanwhile. */
function unlessGone(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}
