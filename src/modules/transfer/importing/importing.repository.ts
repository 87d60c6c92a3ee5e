import { columnsOf, type Actor, type ColumnCheck, type Db, type RowOf } from '../../../core/index.js';
import type { Pruner } from '../../../platform/index.js';
import { CHANGE_ENTRIES_VIEW } from '../../history/index.js';
import { UploadEntity } from './upload.entity.js';

const BYTES: ColumnCheck<Buffer> = { accepts: Buffer.isBuffer };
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

const LISTED_PART = { path: String, start: Number, length: Number, version: String };
/** `version` changes when the part is sent again. */
export type ListedPart = RowOf<typeof LISTED_PART>;

export function listParts(db: Db, uploadId: string): Promise<ListedPart[]> {
  return db.rows(
    LISTED_PART,
    'SELECT path, start, length(bytes), xmin::text AS version FROM upload_parts WHERE upload_id = $1 ORDER BY path, start',
    [uploadId],
  );
}

/** Returns the bytes of each part in order, leaving out any that has been replaced or deleted since it was listed. */
export function readParts(db: Db, uploadId: string, parts: readonly ListedPart[]): Promise<Buffer[]> {
  return db.values(
    BYTES,
    `SELECT bytes FROM unnest($2::text[], $3::int[], $4::text[]) WITH ORDINALITY AS listed (path, start, version, place), LATERAL (
       SELECT bytes FROM upload_parts
       WHERE upload_id = $1 AND path = listed.path AND start = listed.start AND xmin::text = listed.version LIMIT 1) part
     ORDER BY place`,
    [uploadId, parts.map(({ path }) => path), parts.map(({ start }) => start), parts.map(({ version }) => version)],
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
