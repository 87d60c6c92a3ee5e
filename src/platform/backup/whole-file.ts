import { randomUUID } from 'node:crypto';
import { open, rename, rm, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { syncFolder } from '../disk.js';

export const OWNER_ONLY = 0o600;
export const DRAFT_EXTENSION = '.partial';

/** Fills a draft beside the path, and renames it once it is on disk. A failure leaves the path as it was. */
export async function writeWhole<T>(path: string, fill: (file: FileHandle, draft: string) => Promise<T>): Promise<T> {
  const draft = `${path}.${randomUUID().slice(0, 8)}${DRAFT_EXTENSION}`;
  const file = await open(draft, 'wx', OWNER_ONLY);
  try {
    const result = await fill(file, draft);
    await file.sync();
    await file.close();
    await rename(draft, path);
    await syncFolder(dirname(path));
    return result;
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}
