import { Injectable } from '@nestjs/common';
import { cutPage, pageSize, resumeAfter, type Context, type PageInput } from '../../../core/index.js';
import { BoardAccess } from '../../boards/index.js';
import type { Agent, AgentPage } from './roster.dto.js';

/** A person's ($2) assistant keys on the maps in $3, and with $4 those on no map. A seat ($5) sees only its own. */
const AGENTS = `
  SELECT k.seq, k.id, k.name, k.read_only,
         CASE WHEN bot.id IS NOT NULL THEN 'bot' WHEN k.client_id IS NOT NULL THEN 'connection' ELSE 'key' END AS kind,
         k.board_id, b.name AS board_name, k.branch_id, seat.title AS branch_title
  FROM keys k
  LEFT JOIN bots bot ON bot.key_id = k.id
  LEFT JOIN boards b ON b.id = k.board_id
  LEFT JOIN blocks seat ON seat.id = k.branch_id
  WHERE k.workspace_id = $1 AND k.user_id = $2 AND k.kind = 'assistant' AND k.revoked_at IS NULL
    AND (k.board_id = ANY($3) OR k.board_id IS NULL AND $4)
    AND (k.branch_id IS NULL OR seat.id IS NOT NULL) AND (bot.id IS NULL OR bot.sealed_token IS NOT NULL)
    AND ($5::uuid IS NULL OR k.branch_id = $5)
    AND k.seq > $6
  ORDER BY k.seq LIMIT $7`;

@Injectable()
export class RosterService {
  constructor(private readonly access: BoardAccess) {}

  async list(context: Context, input: PageInput): Promise<AgentPage> {
    const { workspace, userId, key } = context.actor;
    const isNarrowed = key.boardId !== null;
    // Work cannot be delegated on someone else's map, so only a key made for that map lists who is on it.
    const boardIds = await this.access.visibleIds(context, { shared: isNarrowed });
    const [after] = resumeAfter(input, [0]);
    const reach = [workspace.id, userId, boardIds, !isNarrowed, key.branchId];
    const found = await context.db.rows<Agent & { seq: number }>(AGENTS, [...reach, after, pageSize(input) + 1]);
    const { rows, cursor } = cutPage(found, input, (agent) => [agent.seq]);
    return { agents: rows.map(({ seq: _seq, ...agent }) => agent), cursor };
  }
}
