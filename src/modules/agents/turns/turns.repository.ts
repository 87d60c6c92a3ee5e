import { columnsOf, secondsFromNow, type Context, type Db, type RowOf } from '../../../core/index.js';
import { BLOCKS_VIEW, BOARDS_VIEW, EDGES_VIEW } from '../../boards/index.js';
import { CHANGES_VIEW } from '../../history/index.js';
import { KEYS_VIEW } from '../../identity/index.js';
import { Agent } from '../roster/roster.dto.js';
import { TurnEntity } from './turn.entity.js';
import { Turn, type MapChatInput, type TurnMessage } from './turns.dto.js';

/** A turn holds its place this long after each renewal, so the turn of a killed server soon frees it. */
export const LEASE_SECONDS = 30;
export const LEASE_END = (): string => secondsFromNow(LEASE_SECONDS);

const TURN_ROW = { ...columnsOf(Turn), seq: Number };
const SEAT = columnsOf(Agent, 'id', 'name', 'branchId', 'readOnly');
const RIVAL = columnsOf(TurnEntity, 'agent', 'startedAt');

export type OpenTurn = Pick<TurnEntity, 'id' | 'boardId' | 'branchId'>;
export type TurnRow = RowOf<typeof TURN_ROW>;
export type Seat = RowOf<typeof SEAT>;

const TURNS = `
  SELECT t.id, t.seq, t.board_id, t.branch_id, t.agent, k.name AS asked_through, t.task, t.tokens, t.started_at, t.ended_at,
    coalesce(t.outcome, CASE WHEN t.alive_until > now() THEN 'running' ELSE 'failed' END) AS outcome,
    t.stopping AND t.outcome IS NULL AND t.alive_until > now() AS stopping,
    (SELECT count(*) FROM ${CHANGES_VIEW} c WHERE run = t.id) AS changed,
    (SELECT coalesce(json_agg(json_build_object('kind', kind, 'text', text) ORDER BY seq), '[]')
     FROM turn_messages WHERE turn_id = t.id) AS messages
  FROM turns t JOIN ${KEYS_VIEW} k ON k.id = t.key_id`;

export function turnsBefore(db: Db, { id, branchId }: MapChatInput, seq: number, limit: number): Promise<TurnRow[]> {
  return db.rows(
    TURN_ROW,
    `${TURNS} WHERE t.board_id = $1 AND t.branch_id IS NOT DISTINCT FROM $2 AND t.seq < $3 ORDER BY t.seq DESC LIMIT $4`,
    [id, branchId, seq, limit],
  );
}

export function findTurn(db: Db, id: string): Promise<TurnRow | undefined> {
  return db.first(TURN_ROW, `${TURNS} WHERE t.id = $1`, [id]);
}

export async function renewLease(db: Db, { id }: OpenTurn, tokens: number): Promise<void> {
  await db.run(`UPDATE turns SET alive_until = ${LEASE_END()}, tokens = tokens + $2 WHERE id = $1`, [id, tokens]);
}

export function isStopping(db: Db, { id }: OpenTurn): Promise<boolean> {
  return db.table(TurnEntity).existsBy({ id, stopping: true });
}

/** Writes nothing if the turn was deleted with its map. */
export async function insertMessage(db: Db, { id }: OpenTurn, { kind, text }: TurnMessage): Promise<void> {
  await db.run(
    'INSERT INTO turn_messages (turn_id, kind, text) SELECT id, $2, $3 FROM turns WHERE id = $1 FOR KEY SHARE',
    [id, kind, text.replaceAll('\0', '')],
  );
}

export function countChanges(db: Db, { id }: OpenTurn): Promise<number> {
  return db.value(Number, `SELECT count(*) FROM ${CHANGES_VIEW} c WHERE run = $1`, [id]);
}

/** Returns which part of the turn's place has been deleted, if any has. */
export async function lostPlace(db: Db, turn: OpenTurn): Promise<'map' | 'branch' | undefined> {
  const { hasMap, hasBranch } = await db.one(
    { hasMap: Boolean, hasBranch: Boolean },
    `SELECT EXISTS (SELECT FROM ${BOARDS_VIEW} b WHERE id = $1) AS has_map,
            $2::uuid IS NULL OR EXISTS (SELECT FROM ${BLOCKS_VIEW} top WHERE id = $2) AS has_branch`,
    [turn.boardId, turn.branchId],
  );
  if (!hasMap) return 'map';
  return hasBranch ? undefined : 'branch';
}

/** Finds the actor's keys by name or id. It leaves out those on someone else's map, and those whose block was deleted. */
export function keysCalled({ db, actor }: Context, agent: string): Promise<Seat[]> {
  return db.rows(
    SEAT,
    `SELECT k.id, k.name, k.branch_id, k.read_only FROM ${KEYS_VIEW} k LEFT JOIN ${BOARDS_VIEW} b ON b.id = k.board_id
     WHERE k.workspace_id = $1 AND k.user_id = $2 AND k.revoked_at IS NULL AND lower($3) IN (k.id::text, lower(k.name))
       AND (k.board_id IS NULL OR b.owner_id = $2) AND ($4::uuid IS NULL OR k.board_id = $4)
       AND (k.branch_id IS NULL OR EXISTS (SELECT FROM ${BLOCKS_VIEW} top WHERE top.id = k.branch_id))`,
    [actor.workspace.id, actor.userId, agent, actor.key.boardId],
  );
}

/** Finds a running turn whose place holds this one, or lies within it. */
export function overlappingTurn(
  db: Db,
  boardId: string,
  branchId: string | null,
): Promise<RowOf<typeof RIVAL> | undefined> {
  return db.first(
    RIVAL,
    `WITH RECURSIVE running AS (
       SELECT agent, branch_id, started_at FROM turns WHERE board_id = $1 AND outcome IS NULL AND alive_until > now()
     ), above (block, ancestor) AS (
       SELECT top, top FROM (SELECT branch_id FROM running UNION SELECT $2::uuid) tops (top)
       UNION SELECT block, e.source FROM above JOIN ${EDGES_VIEW} e ON e.target = ancestor AND e.kind = 'default'
     )
     SELECT agent, started_at FROM running WHERE $2 IS NULL OR branch_id IS NULL
       OR EXISTS (SELECT FROM above WHERE (block, ancestor) IN (($2, branch_id), (branch_id, $2)))`,
    [boardId, branchId],
  );
}
