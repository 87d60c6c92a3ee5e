// These functions write a turn's record, and emit an event for each step of it.
import { randomUUID } from 'node:crypto';
import { NOW, type Context, type Events } from '../../../core/index.js';
import type { Place } from './places.js';
import { TurnEntity } from './turn.entity.js';
import type { Outcome, Turn, TurnMessage } from './turns.dto.js';
import { insertMessage, LEASE_END, type OpenTurn } from './turns.repository.js';

/** Returns the subject of a map's turn events. */
export function chatOf(boardId: string): string {
  return `map-chat:${boardId}`;
}

export async function openTurn(context: Context, { boardId, branchId, agent }: Place, task: string): Promise<OpenTurn> {
  const { db, actor } = context;
  const turn = { id: randomUUID(), boardId, branchId };
  await db.table(TurnEntity).insert({ ...turn, keyId: actor.key.id, agent, task, aliveUntil: LEASE_END });
  context.emit({ type: 'turn.started', subject: chatOf(boardId), data: dataOf(turn) });
  return turn;
}

export async function addMessage(context: Context, turn: OpenTurn, message: TurnMessage): Promise<void> {
  await insertMessage(context.db, turn, message);
  context.emit({ type: 'turn.progressed', subject: chatOf(turn.boardId), data: dataOf(turn) });
}

/** A turn whose lease has lapsed reads as failed, but its process may only be slow, so any without an end is told. */
export async function askToStop(context: Context, turn: Turn): Promise<void> {
  await context.db.table(TurnEntity).update({ id: turn.id }, { stopping: true });
  if (!turn.endedAt) context.emit({ type: 'turn.stopping', subject: chatOf(turn.boardId), data: dataOf(turn) });
}

export async function closeTurn(context: Context, turn: OpenTurn, outcome: Outcome, ending: string): Promise<void> {
  await context.db.table(TurnEntity).update({ id: turn.id }, { outcome, endedAt: NOW });
  await insertMessage(context.db, turn, { kind: 'ended', text: ending });
  context.emit({ type: 'turn.ended', subject: chatOf(turn.boardId), data: { ...dataOf(turn), outcome } });
}

function dataOf({ id, boardId, branchId }: OpenTurn): Events['turn.started'] {
  return { turnId: id, boardId, branchId };
}
