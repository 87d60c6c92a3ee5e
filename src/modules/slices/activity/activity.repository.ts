import { columnsOf, isAssistant, prepared, type Context } from '../../../core/index.js';
import { USERS_VIEW } from '../../identity/index.js';
import { SliceActivity, type ActivityKind } from './activity.dto.js';
import { ActivityEntity } from './activity.entity.js';

const COLUMNS = `id, slice_id, kind, body, author_id,
  (SELECT email FROM ${USERS_VIEW} u WHERE u.id = author_id) AS author_email, by_assistant, at`;

/** Only an imported note brings its own time. */
export type NewActivity = Pick<ActivityEntity, 'sliceId' | 'kind' | 'body'> & { at?: string };

/** Hold the card's lock, so that its entries commit in the order of their ids. */
export function insertActivity(
  { db, actor }: Context,
  { sliceId, kind, body, at }: NewActivity,
): Promise<SliceActivity> {
  return db.one(
    SliceActivity,
    prepared(`INSERT INTO slice_activity (slice_id, kind, body, at, author_id, by_assistant)
     VALUES ($1, $2, $3, coalesce($4, clock_timestamp()), $5, $6) RETURNING ${COLUMNS}`),
    [sliceId, kind, body, at, actor.userId, isAssistant(actor)],
  );
}

export async function insertActivities(
  context: Context,
  entries: readonly NewActivity[],
): Promise<Pick<ActivityEntity, 'id' | 'sliceId' | 'kind'>[]> {
  if (entries.length <= 1) return entries[0] ? [await insertActivity(context, entries[0])] : [];
  const { db, actor } = context;
  return db.rows(
    columnsOf(ActivityEntity, 'id', 'sliceId', 'kind'),
    `INSERT INTO slice_activity (slice_id, kind, body, at, author_id, by_assistant)
     SELECT slice_id, kind, body, coalesce(at, clock_timestamp()), $2, $3 FROM json_populate_recordset(null::slice_activity, $1)
     RETURNING id, slice_id, kind`,
    [
      JSON.stringify(entries.map(({ sliceId, ...entry }) => ({ ...entry, slice_id: sliceId }))),
      actor.userId,
      isAssistant(actor),
    ],
  );
}

export function findEntry({ db }: Context, sliceId: number, id: number): Promise<SliceActivity | undefined> {
  const sql = `SELECT ${COLUMNS} FROM slice_activity WHERE slice_id = $1 AND id = $2::bigint`;
  return db.first(SliceActivity, sql, [sliceId, id]);
}

export function findActivity(
  { db }: Context,
  sliceId: number,
  { kind, afterId, limit }: { kind?: ActivityKind; afterId: number; limit: number },
): Promise<SliceActivity[]> {
  return db.rows(
    SliceActivity,
    `SELECT ${COLUMNS} FROM slice_activity
     WHERE slice_id = $1 AND ($2::text IS NULL OR kind = $2) AND id > $3::bigint ORDER BY id LIMIT $4`,
    [sliceId, kind, afterId, limit],
  );
}

/** Returns up to `limit` entries of each card, oldest first. */
export function findLatestActivity(
  { db, actor }: Context,
  sliceIds: readonly number[],
  { kind, limit }: { kind?: ActivityKind; limit: number },
): Promise<SliceActivity[]> {
  return db.rows(
    SliceActivity,
    `SELECT entry.* FROM slices, LATERAL (
       SELECT ${COLUMNS} FROM slice_activity
       WHERE slice_id = slices.id AND ($3::text IS NULL OR kind = $3) ORDER BY id DESC LIMIT $4
     ) entry WHERE workspace_id = $1 AND slices.id = ANY($2) ORDER BY entry.id`,
    [actor.workspace.id, sliceIds, kind, limit],
  );
}
