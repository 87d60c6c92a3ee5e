import { jsonOf, nullable, type Attempt, type Db } from '../../core/index.js';

const EXPIRED = `idempotent_replies.created_at < now() - interval '24 hours'`;
const OF_ATTEMPT = 'caller_id = $1 AND idempotency_key = $2';

/** Returns the earlier attempt under the same key, if there is one. A twin that is still running is waited for. */
export async function reserveKey(
  db: Db,
  { callerId, idempotencyKey }: Attempt,
  fingerprint: string,
): Promise<{ fingerprint: string; reply: unknown } | undefined> {
  const reserved = await db.run(
    `INSERT INTO idempotent_replies (caller_id, idempotency_key, fingerprint) VALUES ($1, $2, $3)
     ON CONFLICT (caller_id, idempotency_key) DO UPDATE SET fingerprint = $3, created_at = now() WHERE ${EXPIRED}`,
    [callerId, idempotencyKey, fingerprint],
  );
  if (reserved > 0) return undefined;
  const sql = `SELECT fingerprint, reply FROM idempotent_replies WHERE ${OF_ATTEMPT}`;
  return db.one({ fingerprint: String, reply: nullable(jsonOf()) }, sql, [callerId, idempotencyKey]);
}

export async function storeReply(db: Db, { callerId, idempotencyKey }: Attempt, reply: unknown): Promise<void> {
  const sql = `UPDATE idempotent_replies SET reply = $3 WHERE ${OF_ATTEMPT}`;
  await db.run(sql, [callerId, idempotencyKey, JSON.stringify(reply)]);
}

export function deleteExpiredReplies(db: Db): Promise<number> {
  return db.run(`DELETE FROM idempotent_replies WHERE ${EXPIRED}`);
}
