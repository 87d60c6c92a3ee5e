import { open } from 'node:fs/promises';

/** How Node, and PostgreSQL's C library, report a full disk or a spent quota. */
const NO_ROOM = /ENOSPC|EDQUOT|No space left on device|quota exceeded/i;
/** Windows cannot sync a folder, nor can some network and shared file systems. */
const CANNOT_SYNC_FOLDERS = ['EPERM', 'EACCES', 'EISDIR', 'EINVAL', 'EBADF', 'ENOTSUP'];

export function isDiskFull(error: unknown): boolean {
  return NO_ROOM.test((error as Error).message);
}

export function cannotSyncFolders(error: unknown): boolean {
  return CANNOT_SYNC_FOLDERS.includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Makes the names in a folder outlast a power cut. */
export async function syncFolder(path: string): Promise<void> {
  await sync(path, 'r').catch((error: unknown) => {
    if (!cannotSyncFolders(error)) throw error;
  });
}

export function syncFile(path: string): Promise<void> {
  // Windows syncs only a file that is open for writing.
  return sync(path, 'r+');
}

async function sync(path: string, flags: string): Promise<void> {
  const file = await open(path, flags);
  await file.sync().finally(() => file.close());
}
