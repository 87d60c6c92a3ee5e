import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { FolderInUseError } from '../../startup-error.js';

/**
 * PGlite takes no lock, and two processes on one folder lose commits. The kernel holds this one, so it ends with
 * its process however that dies. Returns the way to let go.
 */
export function lockFolder(directory: string): () => void {
  const descriptor = openSync(join(directory, 'database.lock'), 'a+', 0o600);
  if (tryLock(descriptor)) return () => closeSync(descriptor);
  closeSync(descriptor);
  throw new FolderInUseError(directory);
}
