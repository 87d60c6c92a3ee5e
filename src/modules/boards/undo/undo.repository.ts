import { jsonOf, type Context, type Db } from '../../../core/index.js';
import { CHANGE_ENTRIES_VIEW, CHANGES_VIEW, type ItemLabel } from '../../history/index.js';
import { ENDINGS_VIEW, MEMBERS_VIEW } from '../../identity/index.js';
import { BoardEntity } from '../maps/board.entity.js';
import { asStart } from '../maps/boards.repository.js';

/** Returns, by the id of each map that is gone and was last the actor's, the time from which they see its past. */
export function deletedMapStarts({ db, actor }: Context): Promise<Record<string, number>> {
  return db.value(
    jsonOf<Record<string, number>>(),
    `SELECT coalesce(json_object_agg(row_key ->> 'id', ${asStart(`(before ->> 'owned_since')::timestamptz`)}), '{}')
     FROM ${CHANGE_ENTRIES_VIEW} e
     WHERE table_name = 'boards' AND after IS NULL AND before ->> 'owner_id' = $2 AND before ->> 'workspace_id' = $1
       AND NOT EXISTS (SELECT FROM boards WHERE id = (row_key ->> 'id')::uuid)
       AND deleted_row('boards', row_key) ->> 'owner_id' = $2`,
    [actor.workspace.id, actor.userId],
  );
}

/** Only a restore leaves an ending that is later than a map's last deletion: the map came back, and then a share ended. */
const endingsSinceDeletionOf = (map: string): string => `
  SELECT FROM ${ENDINGS_VIEW} ending WHERE ending.item_id = ${map} AND ending.at > (
    SELECT max(c.at) FROM ${CHANGE_ENTRIES_VIEW} d JOIN ${CHANGES_VIEW} c ON c.id = d.change_id
    WHERE d.row_key = jsonb_build_object('id', ${map}) AND d.after IS NULL AND d.table_name = 'boards')`;

/** Returns the maps as they were when they were last deleted, but closed to the workspace if that share has ended since. */
export async function lastDeletedMaps(db: Db, ids: string[]): Promise<BoardEntity[]> {
  if (ids.length === 0) return [];
  return db.rows(
    BoardEntity,
    `SELECT b.* FROM unnest($1::uuid[]) wanted,
       jsonb_populate_record(null::boards, deleted_row('boards', jsonb_build_object('id', wanted)) || CASE
         WHEN EXISTS (${endingsSinceDeletionOf('wanted')} AND ending.kind = 'workspace share') THEN '{"workspace_role": null}'
         ELSE '{}' END::jsonb) b
     WHERE b.id IS NOT NULL`,
    [ids],
  );
}

/**
 * Gives maps that have come back the shares that they had when they were last deleted, whichever deletion is undone.
 * It leaves out those of people who have left the workspace since, even if they have been added again.
 */
export async function restoreShares({ db, actor }: Context, boardIds: string[]): Promise<void> {
  if (boardIds.length === 0) return;
  await db.run(
    `INSERT INTO board_members SELECT share.* FROM unnest($2::uuid[]) map,
       LATERAL (SELECT change_id FROM ${CHANGE_ENTRIES_VIEW} e
                WHERE row_key = jsonb_build_object('id', map) AND after IS NULL AND table_name = 'boards'
                ORDER BY seq DESC LIMIT 1) deletion
       JOIN ${CHANGE_ENTRIES_VIEW} e ON e.change_id = deletion.change_id AND e.table_name = 'board_members' AND e.after IS NULL,
       jsonb_populate_record(null::board_members, e.before) share
       JOIN ${MEMBERS_VIEW} m ON m.workspace_id = $1 AND m.user_id = share.user_id AND m.created_at <= share.since
     WHERE share.board_id = map AND NOT EXISTS (${endingsSinceDeletionOf('map')} AND ending.user_id = share.user_id)`,
    [actor.workspace.id, boardIds],
  );
}

/** A block or a map that was deleted has the title that it had last. */
export async function labelItems(db: Db, blockIds: string[], boardIds: string[]): Promise<ItemLabel[]> {
  if (blockIds.length + boardIds.length === 0) return [];
  const labels = (kind: string, column: string, ids: string): string => `
    SELECT '${kind}:' || wanted AS stored, '${kind}:' || wanted AS item, coalesce(
      (SELECT ${column} FROM ${kind}s WHERE id = wanted), deleted_row('${kind}s', jsonb_build_object('id', wanted)) ->> '${column}', ''
    ) AS title FROM unnest(${ids}::uuid[]) wanted`;
  return db.rows(
    { stored: String, item: String, title: String },
    `${labels('block', 'title', '$1')} UNION ALL ${labels('board', 'name', '$2')}`,
    [blockIds, boardIds],
  );
}

/** Returns those of the maps that hold a block, or a map that is not one of them. */
export async function nonEmptyBoardIds(db: Db, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  return db.values(
    String,
    `SELECT board_id FROM blocks WHERE board_id = ANY($1)
     UNION SELECT parent_board_id FROM boards WHERE parent_board_id = ANY($1) AND id <> ALL($1)`,
    [ids],
  );
}
