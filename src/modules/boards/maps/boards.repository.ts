import { columnsOf, jsonOf, oneOf, prepared, type Context, type Db } from '../../../core/index.js';
import { MEMBERS_VIEW } from '../../identity/index.js';
import { BoardEntity } from './board.entity.js';
import { BOARD_ROLE, type BoardRole } from './boards.dto.js';

export type VisibleBoard = BoardEntity & { role: BoardRole };

const VISIBLE_BOARD = { ...columnsOf(BoardEntity), role: oneOf(BOARD_ROLE.values) };
const STAMP = columnsOf(BoardEntity, 'version', 'updatedAt');

/** This query alone decides who may see a map. It takes `viewerOf(context)` as $1 to $3. */
const VISIBLE_BOARDS = `
  SELECT b.*, CASE WHEN b.owner_id = $2 THEN 'owner'
                   WHEN 'editor' IN (m.role, b.workspace_role) THEN 'editor' ELSE 'viewer' END AS role
  FROM boards b LEFT JOIN board_members m ON m.board_id = b.id AND m.user_id = $2
  WHERE b.workspace_id = $1 AND (b.owner_id = $2 OR m.role IS NOT NULL OR b.workspace_role IS NOT NULL)
    AND ($3::uuid IS NULL OR b.id = $3)`;

const BOARD_OF = {
  map: '$4',
  block: '(SELECT board_id FROM blocks WHERE id = $4)',
  link: '(SELECT board_id FROM edges WHERE id = $4)',
};

/** The thing by which a call names its map, and the argument that it came in. */
export interface BoardLookup {
  by: keyof typeof BOARD_OF;
  id: string;
  argument?: string;
}

export function visibleBoards(context: Context, ids?: readonly string[]): Promise<VisibleBoard[]> {
  const sql = `${VISIBLE_BOARDS} AND ($4::uuid[] IS NULL OR b.id = ANY($4)) ORDER BY b.seq`;
  return context.db.rows(VISIBLE_BOARD, sql, [...viewerOf(context), ids && [...new Set(ids)]]);
}

/** Reads the ids as one value, which for a hundred maps is several times as quick as their rows. */
export function visibleBoardIds(context: Context, withShared: boolean): Promise<string[]> {
  const sql = `SELECT ARRAY(SELECT id::text FROM (${VISIBLE_BOARDS}) visible WHERE $4 OR role = 'owner')`;
  return context.db.value([String], sql, [...viewerOf(context), withShared]);
}

/**
 * SQL for when the person $2 came by the access that they have to the map `b` through its shares, or null if they have
 * none. A map that is open to the workspace is shared with a newcomer when they join.
 */
export const SHARED_SINCE = `least(
  (SELECT since FROM board_members WHERE board_id = b.id AND user_id = $2),
  CASE WHEN b.workspace_role IS NOT NULL THEN greatest(
    b.shared_since, (SELECT created_at FROM ${MEMBERS_VIEW} m WHERE m.workspace_id = $1 AND m.user_id = $2)) END)`;

/** SQL for a time as milliseconds since 1970, where null is the earliest. */
export const asStart = (time: string): string => `coalesce(floor(extract(epoch FROM ${time}) * 1000), 0)`;

/** Returns, by the id of each map that the actor may see, the time from which they see its past. */
export function pastStarts(context: Context, ids?: readonly string[]): Promise<Record<string, number>> {
  const start = asStart(`CASE WHEN b.role = 'owner' THEN b.owned_since ELSE ${SHARED_SINCE} END`);
  return context.db.value(
    jsonOf<Record<string, number>>(),
    `SELECT coalesce(json_object_agg(b.id, ${start}), '{}') FROM (${VISIBLE_BOARDS} AND ($4::uuid[] IS NULL OR b.id = ANY($4))) b`,
    [...viewerOf(context), ids],
  );
}

export function findVisibleBoard(
  context: Context,
  { by, id }: BoardLookup,
  { lock }: { lock: boolean },
): Promise<VisibleBoard | undefined> {
  const sql = `${VISIBLE_BOARDS} AND b.id = ${BOARD_OF[by]} ${lock ? 'FOR NO KEY UPDATE OF b' : ''}`;
  return context.db.first(VISIBLE_BOARD, prepared(sql), [...viewerOf(context), id]);
}

export function bumpBoardVersion(db: Db, id: string): Promise<Pick<BoardEntity, 'version' | 'updatedAt'>> {
  const sql = 'UPDATE boards SET version = version + 1, updated_at = now() WHERE id = $1 RETURNING version, updated_at';
  return db.one(STAMP, prepared(sql), [id]);
}

function viewerOf({ actor }: Context): unknown[] {
  return [actor.workspace.id, actor.userId, actor.key.boardId];
}
