import { columnsOf, type Context } from '../../../core/index.js';
import { BLOCKS_VIEW, BOARDS_VIEW } from '../../boards/index.js';
import { KEYS_VIEW } from '../../identity/index.js';
import { Agent } from './roster.dto.js';

const AGENTS = `
  SELECT k.seq, k.id, k.name, k.read_only,
         CASE WHEN bot.id IS NOT NULL THEN 'bot' WHEN k.client_id IS NOT NULL THEN 'connection' ELSE 'key' END AS kind,
         k.board_id, b.name AS board_name, k.branch_id, seat.title AS branch_title
  FROM ${KEYS_VIEW} k
  LEFT JOIN bots bot ON bot.key_id = k.id
  LEFT JOIN ${BOARDS_VIEW} b ON b.id = k.board_id
  LEFT JOIN ${BLOCKS_VIEW} seat ON seat.id = k.branch_id
  WHERE k.workspace_id = $1 AND k.user_id = $2 AND k.kind = 'assistant' AND k.revoked_at IS NULL
    AND (k.board_id = ANY($3) OR k.board_id IS NULL AND $4)
    AND (k.branch_id IS NULL OR seat.id IS NOT NULL) AND (bot.id IS NULL OR bot.sealed_token IS NOT NULL)
    AND ($5::uuid IS NULL OR k.branch_id = $5)
    AND k.seq > $6
  ORDER BY k.seq LIMIT $7`;

/** Returns the person's assistant keys on these maps, and for a key that is not narrowed those on no map. A seat sees its own. */
export function agentsOn(
  { db, actor }: Context,
  boardIds: string[],
  after: number,
  limit: number,
): Promise<(Agent & { seq: number })[]> {
  const { workspace, userId, key } = actor;
  const reach = [workspace.id, userId, boardIds, key.boardId === null, key.branchId];
  return db.rows({ ...columnsOf(Agent), seq: Number }, AGENTS, [...reach, after, limit]);
}
