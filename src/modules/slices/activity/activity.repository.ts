import { columnsOf, isAssistant, prepared, type Actor, type Context, type RowOf } from '../../../core/index.js';
import { authorJson } from '../../history/index.js';
import { USERS_VIEW } from '../../identity/index.js';
import { SliceActivity, type ActivityKind } from './activity.dto.js';
import { ActivityEntity } from './activity.entity.js';

const ACTOR = authorJson({
  workspaceId: '$1',
  userId: 'a.author_id',
  keyId: 'a.key_id',
  byAssistant: 'a.by_assistant',
});

/** Of the entry `a`. `$1` is the workspace. */
const COLUMNS = `id, slice_id, kind, body, ${ACTOR} AS actor, author_id,
  (SELECT email FROM ${USERS_VIEW} u WHERE u.id = author_id) AS author_email, by_assistant, at`;
const ADDED = columnsOf(ActivityEntity, 'id', 'sliceId', 'kind');

/** Only an imported note brings its own time. */
export type NewActivity = Pick<ActivityEntity, 'sliceId' | 'kind' | 'body'> & { at?: string };

/** Hold the card's lock, so that its entries commit in the order of their ids. */
export function insertActivity(
  { db, actor }: Context,
  { sliceId, kind, body, at }: NewActivity,
): Promise<SliceActivity> {
  return db.one(
    SliceActivity,
    prepared(`INSERT INTO slice_activity AS a (author_id, key_id, by_assistant, slice_id, kind, body, at)
     VALUES ($2, $3, $4, $5, $6, $7, coalesce($8, clock_timestamp())) RETURNING ${COLUMNS}`),
    [actor.workspace.id, ...signatureOf(actor), sliceId, kind, body, at],
  );
}

/** Returns the notes and decisions that were added. Nobody needs the ids of the lines about changes. */
export async function insertActivities(
  { db, actor }: Context,
  entries: readonly NewActivity[],
): Promise<RowOf<typeof ADDED>[]> {
  if (entries.length === 0) return [];
  const sql = prepared(`INSERT INTO slice_activity (author_id, key_id, by_assistant, slice_id, kind, body, at)
    SELECT $1, $2, $3, slice_id, kind, body, coalesce(at, clock_timestamp()) FROM json_populate_recordset(null::slice_activity, $4)`);
  const rows = entries.map(({ sliceId, kind, body, at }) => ({ slice_id: sliceId, kind, body, at }));
  const parameters = [...signatureOf(actor), JSON.stringify(rows)];
  if (entries.every(({ kind }) => kind === 'change')) {
    db.send(sql, parameters);
    return [];
  }
  const added = await db.rows(ADDED, `${sql} RETURNING id, slice_id, kind`, parameters);
  return added.filter(({ kind }) => kind !== 'change');
}

function signatureOf(actor: Actor): unknown[] {
  return [actor.userId, actor.key.id, isAssistant(actor)];
}

export function findEntry({ db, actor }: Context, sliceId: number, id: number): Promise<SliceActivity | undefined> {
  const sql = `SELECT ${COLUMNS} FROM slice_activity a WHERE slice_id = $2 AND id = $3::bigint`;
  return db.first(SliceActivity, sql, [actor.workspace.id, sliceId, id]);
}

export function findActivity(
  { db, actor }: Context,
  sliceId: number,
  { kind, afterId, limit }: { kind?: ActivityKind; afterId: number; limit: number },
): Promise<SliceActivity[]> {
  return db.rows(
    SliceActivity,
    `SELECT ${COLUMNS} FROM slice_activity a
     WHERE slice_id = $2 AND ($3::text IS NULL OR kind = $3) AND id > $4::bigint ORDER BY id LIMIT $5`,
    [actor.workspace.id, sliceId, kind, afterId, limit],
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
       SELECT ${COLUMNS} FROM slice_activity a
       WHERE slice_id = slices.id AND ($3::text IS NULL OR kind = $3) ORDER BY id DESC LIMIT $4
     ) entry WHERE workspace_id = $1 AND slices.id = ANY($2) ORDER BY entry.id`,
    [actor.workspace.id, sliceIds, kind, limit],
  );
}
