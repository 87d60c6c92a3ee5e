import { Injectable } from '@nestjs/common';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess, noSuch } from '../../boards/index.js';
import type { DelegateInput } from './turns.dto.js';

/** Where a worker may read and write. */
export interface Place {
  boardId: string;
  boardName: string;
  /** The top block, or null for the whole map. */
  branchId: string | null;
  /** What the worker is called. */
  agent: string;
  /** The seated key that named the place, if one did. */
  seat?: Seat;
}

interface Seat {
  id: string;
  name: string;
  branchId: string | null;
  readOnly: boolean;
}

@Injectable()
export class Places {
  constructor(private readonly access: BoardAccess) {}

  /** Finds the place that a call names, and refuses it while another turn works there. */
  async take(context: Context, { branch, board, agent }: DelegateInput): Promise<Place> {
    const seat = agent === undefined ? undefined : await findSeat(context, agent);
    const branchId = seat?.branchId ?? branch ?? null;
    const entry = branchId
      ? ({ by: 'block', id: branchId, argument: 'branch' } as const)
      : ({ by: 'map', id: board!, argument: 'board' } as const);
    const { row } = await this.access.read(context, entry);
    if (row.role !== 'owner') throw noSuch(entry.by, entry.argument, entry.id);
    // Locks the map, so that of two calls at once the second sees the first one's turn.
    await this.access.write(context, entry);
    await requireFree(context, row.id, branchId);
    const name = seat?.name ?? (branchId ? 'branch-worker' : 'map-worker');
    return { boardId: row.id, boardName: row.name, branchId, agent: name, seat };
  }
}

export function requireOnePlace({ branch, board, agent }: DelegateInput): void {
  const named = [branch, board, agent].filter((place) => place !== undefined).length;
  if (named === 1) return;
  throw new Refusal(
    'invalid',
    `Name the place with exactly one of \`branch\`, \`board\` and \`agent\`; ${named} came.`,
  );
}

/** Keys on maps that the actor does not own, or whose block has gone, are passed over as if they were not there. */
async function findSeat({ db, actor }: Context, agent: string): Promise<Seat> {
  const keys = await db.rows<Seat>(
    `SELECT k.id, k.name, k.branch_id, k.read_only FROM keys k LEFT JOIN boards b ON b.id = k.board_id
     WHERE k.workspace_id = $1 AND k.user_id = $2 AND k.revoked_at IS NULL AND lower($3) IN (k.id::text, lower(k.name))
       AND (k.board_id IS NULL OR b.owner_id = $2) AND ($4::uuid IS NULL OR k.board_id = $4)
       AND (k.branch_id IS NULL OR EXISTS (SELECT FROM blocks WHERE id = k.branch_id))`,
    [actor.workspace.id, actor.userId, agent, actor.key.boardId],
  );
  const [seat, ...namesakes] = keys.filter((key) => key.branchId);
  if (seat && namesakes.length === 0) return seat;
  if (seat) throw new Refusal('invalid', `Several agents are called ${quote(agent)}. Send the id of one as \`agent\`.`);
  if (keys.length > 0) {
    throw new Refusal(
      'refused',
      `${quote(agent)} is not seated on a branch. Name the place with \`branch\` or \`board\`.`,
    );
  }
  throw new Refusal(
    'not_found',
    `\`agent\` ${quote(agent)} is not an agent that you can reach. Take it from the list of agents.`,
  );
}

/** Two places collide when one holds the other. */
async function requireFree({ db }: Context, boardId: string, branchId: string | null): Promise<void> {
  const rival = await db.first<{ agent: string; startedAt: string }>(
    `WITH RECURSIVE running AS (
       SELECT agent, branch_id, started_at FROM turns WHERE board_id = $1 AND outcome IS NULL AND alive_until > now()
     ), above (block, ancestor) AS (
       SELECT top, top FROM (SELECT branch_id FROM running UNION SELECT $2::uuid) tops (top)
       UNION SELECT block, e.source FROM above JOIN edges e ON e.target = ancestor AND e.kind = 'default'
     )
     SELECT agent, started_at FROM running WHERE $2 IS NULL OR branch_id IS NULL
       OR EXISTS (SELECT FROM above WHERE (block, ancestor) IN (($2, branch_id), (branch_id, $2)))`,
    [boardId, branchId],
  );
  if (!rival) return;
  throw new Refusal(
    'conflict',
    `${quote(rival.agent)} has been working on this place, or one that overlaps it, since ${rival.startedAt}. Wait for that turn to end, then read the map.`,
  );
}
