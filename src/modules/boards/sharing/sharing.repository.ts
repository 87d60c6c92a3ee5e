import { columnsOf, type Db } from '../../../core/index.js';
import { MEMBERS_VIEW } from '../../identity/index.js';
import { BoardEntity } from '../maps/board.entity.js';
import { BoardMemberEntity } from './board-member.entity.js';

/** Returns whether the share is new. */
export function upsertShare(db: Db, { boardId, userId, role }: BoardMemberEntity): Promise<boolean> {
  return db.value(
    Boolean,
    `INSERT INTO board_members (board_id, user_id, role) VALUES ($1, $2, $3)
     ON CONFLICT (board_id, user_id) DO UPDATE SET role = $3 RETURNING xmax = 0`,
    [boardId, userId, role],
  );
}

export function deleteShare(db: Db, boardId: string, userId: string): Promise<BoardMemberEntity | undefined> {
  const sql = 'DELETE FROM board_members WHERE board_id = $1 AND user_id = $2 RETURNING *';
  return db.first(BoardMemberEntity, sql, [boardId, userId]);
}

/** Returns the maps that were shared with the person. */
export function deleteSharesOf(db: Db, workspaceId: string, userId: string): Promise<{ id: string; name: string }[]> {
  return db.rows(
    columnsOf(BoardEntity, 'id', 'name'),
    `DELETE FROM board_members m USING boards b
     WHERE b.id = m.board_id AND b.workspace_id = $1 AND m.user_id = $2 RETURNING b.id, b.name`,
    [workspaceId, userId],
  );
}

/** Leaves out the shares of maps that are gone, and of people who have left the workspace. */
export async function restoreShares(db: Db, workspaceId: string, shares: BoardMemberEntity[]): Promise<void> {
  if (shares.length === 0) return;
  await db.run(
    `INSERT INTO board_members SELECT share.* FROM jsonb_populate_recordset(null::board_members, $2) share
     JOIN boards ON boards.id = share.board_id JOIN ${MEMBERS_VIEW} m ON m.workspace_id = $1 AND m.user_id = share.user_id`,
    [
      workspaceId,
      JSON.stringify(shares.map(({ boardId, userId, role }) => ({ board_id: boardId, user_id: userId, role }))),
    ],
  );
}
