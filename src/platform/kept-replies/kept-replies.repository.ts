import { nullable, type Db, type RowOf } from '../../core/index.js';

export const EXPIRED = `kept_at < now() - interval '1 hour'`;
/** A key's older replies give way beyond this, so that reading cannot fill the disk. */
const BYTES_PER_KEY = 20_000_000;

const PART = { text: nullable(String), count: Number };
export type Part = RowOf<typeof PART>;

export interface ReplyName {
  keyId: string;
  id: string;
}

export async function storeParts(db: Db, { keyId, id }: ReplyName, parts: string[]): Promise<void> {
  const bytes = parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
  await db.run(
    `WITH crowded_out AS (
       DELETE FROM kept_replies WHERE key_id = $1 AND id IN (
         SELECT id FROM (
           SELECT id, sum(bytes) OVER (ORDER BY kept_at DESC) AS so_far FROM kept_replies WHERE key_id = $1 AND id <> $2
         ) newest_first WHERE so_far + $4::integer > ${BYTES_PER_KEY})
     )
     INSERT INTO kept_replies (key_id, id, parts, bytes) VALUES ($1, $2, $3, $4)
     ON CONFLICT (id) DO UPDATE SET kept_at = now()`,
    [keyId, id, parts, bytes],
  );
}

export function findPart(db: Db, { keyId, id }: ReplyName, index: number): Promise<Part | undefined> {
  return db.first(
    PART,
    `SELECT parts[$3::integer + 1] AS text, cardinality(parts) AS count FROM kept_replies
     WHERE key_id = $1 AND id = $2 AND NOT ${EXPIRED}`,
    [keyId, id, index],
  );
}
