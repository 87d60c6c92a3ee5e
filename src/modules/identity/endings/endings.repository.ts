import { columnsOf, prepared, type Context, type Db } from '../../../core/index.js';
import type { Ending } from '../../../platform/index.js';
import { EndingEntity } from './ending.entity.js';

const ENDING = columnsOf(EndingEntity, 'id', 'at', 'kind', 'workspaceId', 'userId', 'itemId', 'role', 'endedBy');
const ENDINGS = 'SELECT id, at, kind, workspace_id, user_id, item_id, role, ended_by FROM access_endings';

/** Returns the id of the oldest transaction that is still open. Unlike `seq`, nothing below it can commit later. */
export function horizon(db: Db): Promise<number> {
  return db.value(Number, prepared('SELECT pg_snapshot_xmin(pg_current_snapshot())::text::bigint'));
}

export function allEndings(db: Db): Promise<Ending[]> {
  return db.rows(ENDING, `${ENDINGS} ORDER BY seq`);
}

/** The upper bound leaves out rows that came from another PostgreSQL server, whose ids may be far ahead. */
export function endingsSince(db: Db, earlierHorizon: number): Promise<Ending[]> {
  const next = 'pg_snapshot_xmax(pg_current_snapshot())::text::bigint';
  return db.rows(ENDING, `${ENDINGS} WHERE transaction_id >= $1 AND transaction_id < ${next} ORDER BY seq`, [
    earlierHorizon,
  ]);
}

/** Replaces the connection's earlier ending of this kind, so that hourly refreshes do not add up. */
export async function noteSpentToken(db: Db, keyId: string): Promise<void> {
  await db.run(
    `WITH replaced AS (DELETE FROM access_endings WHERE kind = 'token' AND item_id = $1)
     INSERT INTO access_endings (kind, item_id) VALUES ('token', $1)`,
    [keyId],
  );
}

/** Adds the actor to the membership's ending, since what follows from one depends on who ended it. */
export async function signEnding({ db, actor }: Context): Promise<void> {
  await db.run(
    `UPDATE access_endings SET ended_by = $1
     WHERE transaction_id = pg_current_xact_id()::text::bigint AND kind = 'member' AND ended_by IS NULL`,
    [actor.userId],
  );
}

/** What the transaction ends from now on is no new ending, or a later restore would apply it to a newer grant. */
export async function stopNotingEndings(db: Db): Promise<void> {
  await db.run(`SET LOCAL throughline.ending_again = 'on'`);
}
