import { Injectable } from '@nestjs/common';
import { Extends, prepared, quote, Refusal, type Context } from '../../../core/index.js';
import { KeyPlaceResolver, type KeyPlace } from '../../identity/index.js';
import { BOARD_ROLE, type BoardRole } from './boards.dto.js';
import { noSuch, OpenBoard, type VisibleBoard } from './open-board.js';

/** Every question of who may see a map is answered by this query. It takes `viewerOf(context)` as $1 to $3. */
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
export interface Entry {
  by: keyof typeof BOARD_OF;
  id: string;
  argument?: string;
}

@Injectable()
@Extends(KeyPlaceResolver)
export class BoardAccess implements KeyPlaceResolver {
  /** The maps that the actor may see, oldest first: all of them, or those among `ids`. */
  visible(context: Context, ids?: readonly string[]): Promise<VisibleBoard[]> {
    return context.db.rows(`${VISIBLE_BOARDS} AND ($4::uuid[] IS NULL OR b.id = ANY($4)) ORDER BY b.seq`, [
      ...viewerOf(context),
      ids && [...new Set(ids)],
    ]);
  }

  /** Just the ids, in one value, which for a hundred maps is several times as quick as their rows. */
  async visibleIds(context: Context, { shared }: { shared: boolean }): Promise<string[]> {
    const sql = `SELECT ARRAY(SELECT id::text FROM (${VISIBLE_BOARDS}) visible WHERE $4 OR role = 'owner') AS ids`;
    return (await context.db.one<{ ids: string[] }>(sql, [...viewerOf(context), shared])).ids;
  }

  async read(context: Context, entry: Entry): Promise<OpenBoard> {
    return this.open(context, entry, '');
  }

  /** Locks the map, so that writes to it take turns and each sees the whole of the last. */
  async write(context: Context, entry: Entry, needed: BoardRole = 'editor'): Promise<OpenBoard> {
    const board = await this.open(context, entry, 'FOR NO KEY UPDATE OF b');
    const { role, name } = board.row;
    if (BOARD_ROLE.values.indexOf(role) >= BOARD_ROLE.values.indexOf(needed)) return board;
    const remedy = needed === 'owner' ? 'Only its owner may do this.' : 'Ask its owner to make you an editor.';
    throw new Refusal('forbidden', `Your role on the map ${quote(name)} is ${role}. ${remedy}`);
  }

  /** For a seated key, the blocks of its branch; otherwise null. */
  async branchInReach({ db, actor }: Context): Promise<Set<string> | null> {
    if (!actor.key.branchId) return null;
    const blocks = await db.rows<{ id: string }>(
      `WITH RECURSIVE branch AS (
         SELECT id FROM blocks WHERE id = $1
         UNION ALL SELECT e.target FROM branch JOIN edges e ON e.source = branch.id AND e.kind = 'default'
       ) SELECT id FROM branch`,
      [actor.key.branchId],
    );
    return new Set(blocks.map((block) => block.id));
  }

  private async open(context: Context, { by, id, argument = 'id' }: Entry, lock: string): Promise<OpenBoard> {
    const row = await context.db.first<VisibleBoard>(prepared(`${VISIBLE_BOARDS} AND b.id = ${BOARD_OF[by]} ${lock}`), [
      ...viewerOf(context),
      id,
    ]);
    const branch = row && (await this.branchInReach(context));
    if (!row || branch?.size === 0 || (by === 'block' && branch?.has(id) === false)) throw noSuch(by, argument, id);
    return new OpenBoard(context, row, branch ?? null);
  }

  async resolveKeyPlace(context: Context, userId: string, place: Partial<KeyPlace>): Promise<KeyPlace> {
    const { boardId = '', branchId } = place;
    const entry: Entry = branchId
      ? { by: 'block', id: branchId, argument: 'branchId' }
      : { by: 'map', id: boardId, argument: 'boardId' };
    // An admin may prepare a key for a map of the member's own, or for one of theirs that they are about to share.
    const asHolder = { ...context, actor: { ...context.actor, userId } };
    const board = await this.read(asHolder, entry).catch((error: unknown) => {
      if (error instanceof Refusal) return this.read(context, entry);
      throw error;
    });
    if (boardId && board.id !== boardId)
      throw new Refusal('invalid', '`branchId` is not on the map in `boardId`. Leave `boardId` out.');
    return { boardId: board.id, branchId };
  }
}

function viewerOf({ actor }: Context): unknown[] {
  return [actor.workspace.id, actor.userId, actor.key.boardId];
}
