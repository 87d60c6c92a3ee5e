import type { Db } from '../../../core/index.js';
import { CHANGE_ENTRIES_VIEW, type ItemLabel } from '../../history/index.js';

export function deletedBoardIds(db: Db, workspaceId: string, ownerId: string): Promise<string[]> {
  return db.values(
    String,
    `SELECT row_key ->> 'id' FROM ${CHANGE_ENTRIES_VIEW} e
     WHERE table_name = 'boards' AND after IS NULL AND before ->> 'owner_id' = $2 AND before ->> 'workspace_id' = $1`,
    [workspaceId, ownerId],
  );
}

/** A block or a map that was deleted has the title that it had last. */
export function labelItems(db: Db, blockIds: string[], boardIds: string[]): Promise<ItemLabel[]> {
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
