import { randomUUID } from 'node:crypto';
import type { Context } from '../../../core/index.js';
import type { Outcome, TurnMessage } from './turns.dto.js';

/** How long a turn holds its place without a sign of life, which is how a killed server's turn lets go. */
export const LEASE_SECONDS = 30;
const LEASE_END = `now() + interval '${LEASE_SECONDS} seconds'`;

export interface OpenTurn {
  id: string;
  boardId: string;
  branchId: string | null;
}

/** The subject of a map's turn events. */
export function chatOf(boardId: string): string {
  return `map-chat:${boardId}`;
}

export async function openTurn(
  context: Context,
  { boardId, branchId, agent }: Omit<OpenTurn, 'id'> & { agent: string },
  task: string,
): Promise<OpenTurn> {
  const turn = { id: randomUUID(), boardId, branchId };
  await context.db.rows(
    `INSERT INTO turns (id, board_id, branch_id, key_id, agent, task, alive_until) VALUES ($1, $2, $3, $4, $5, $6, ${LEASE_END})`,
    [turn.id, boardId, branchId, context.actor.key.id, agent, task],
  );
  announce(context, turn, 'turn.started');
  return turn;
}

export async function keepAlive({ db }: Context, { id }: OpenTurn, tokens: number): Promise<void> {
  await db.rows(`UPDATE turns SET alive_until = ${LEASE_END}, tokens = tokens + $2 WHERE id = $1`, [id, tokens]);
}

/** Which part of the turn's place has been deleted, if any has. */
export async function lostPlace({ db }: Context, turn: OpenTurn): Promise<'map' | 'branch' | undefined> {
  const { hasMap, hasBranch } = await db.one<{ hasMap: boolean; hasBranch: boolean }>(
    `SELECT EXISTS (SELECT FROM boards WHERE id = $1) AS has_map,
            $2::uuid IS NULL OR EXISTS (SELECT FROM blocks WHERE id = $2) AS has_branch`,
    [turn.boardId, turn.branchId],
  );
  if (!hasMap) return 'map';
  return hasBranch ? undefined : 'branch';
}

export async function addMessage(context: Context, turn: OpenTurn, { kind, text }: TurnMessage): Promise<void> {
  await context.db.rows(
    'INSERT INTO turn_messages (turn_id, kind, text) SELECT id, $2, $3 FROM turns WHERE id = $1 FOR KEY SHARE',
    [turn.id, kind, text.replaceAll('\0', '')],
  );
  if (kind !== 'ended') announce(context, turn, 'turn.progressed');
}

export async function closeTurn(context: Context, turn: OpenTurn, outcome: Outcome, ending: string): Promise<void> {
  await context.db.rows('UPDATE turns SET outcome = $2, ended_at = now() WHERE id = $1', [turn.id, outcome]);
  await addMessage(context, turn, { kind: 'ended', text: ending });
  announce(context, turn, 'turn.ended', { outcome });
}

export async function countChanges({ db }: Context, { id }: OpenTurn): Promise<number> {
  return (await db.one<{ changed: number }>('SELECT count(*) AS changed FROM changes WHERE run = $1', [id])).changed;
}

function announce(context: Context, { id: turnId, boardId, branchId }: OpenTurn, type: string, data = {}): void {
  context.emitUntyped({ type, subject: chatOf(boardId), data: { turnId, boardId, branchId, ...data } });
}
