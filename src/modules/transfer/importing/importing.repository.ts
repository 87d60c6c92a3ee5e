import { columnsOf, type Actor, type Db, type RowOf } from '../../../core/index.js';
import type { Pruner } from '../../../platform/index.js';
import { CHANGE_ENTRIES_VIEW } from '../../history/index.js';
import { UploadEntity } from './upload.entity.js';

const UPLOAD_ROW = { ...columnsOf(UploadEntity, 'name', 'isFolder', 'size'), received: Number };
export type UploadRow = RowOf<typeof UPLOAD_ROW>;

export function pruneExpiredUploads(pruner: Pruner): void {
  pruner.deleteFrom('uploads', `created_at < now() - interval '2 hours'`);
}

/** Deletes a person's oldest uploads, until the rest come to at most `maxBytes`. */
export async function trimUploads(db: Db, userId: string, maxBytes: number): Promise<void> {
  await db.run(
    `DELETE FROM uploads WHERE id IN (SELECT id FROM (
       SELECT id, sum(size) OVER (ORDER BY created_at DESC) AS kept FROM uploads WHERE user_id = $1) mine WHERE kept > $2)`,
    [userId, maxBytes],
  );
}

export function lockUpload(db: Db, actor: Actor, id: string): Promise<UploadRow | undefined> {
  return db.first(
    UPLOAD_ROW,
    `SELECT name, is_folder, size, (SELECT coalesce(sum(length(bytes)), 0) FROM upload_parts WHERE upload_id = id) AS received
     FROM uploads WHERE id = $1 AND workspace_id = $2 AND user_id = $3 FOR UPDATE`,
    [id, actor.workspace.id, actor.userId],
  );
}

/** A file is whole if each of its parts starts where the one before it ends. */
export function listUploadedFiles(db: Db, uploadId: string): Promise<{ path: string; isWhole: boolean }[]> {
  return db.rows(
    { path: String, isWhole: Boolean },
    `SELECT path, bool_and(start = expected) AS is_whole FROM (
       SELECT path, start, sum(length(bytes)) OVER (PARTITION BY path ORDER BY start) - length(bytes) AS expected
       FROM upload_parts WHERE upload_id = $1) parts GROUP BY path ORDER BY path`,
    [uploadId],
  );
}

/** Returns the id of the change in progress, or null if history has recorded nothing under it. */
export async function recordedChangeId(db: Db): Promise<string | null> {
  const [id] = await db.values(
    String,
    `SELECT change_id FROM ${CHANGE_ENTRIES_VIEW} e WHERE change_id = current_setting('throughline.change')::uuid LIMIT 1`,
  );
  return id ?? null;
}
