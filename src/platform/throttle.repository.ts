import type { Db } from '../core/index.js';
import { pruning } from './jobs/pruning.repository.js';

export const PRUNE_ATTEMPTS = pruning('attempts', 'resets_at < now()');

/** Returns the count so far, and the minutes until it starts again. */
export function countAttempt(db: Db, id: string): Promise<{ tries: number; minutes: number }> {
  return db.one(
    { tries: Number, minutes: Number },
    `INSERT INTO attempts AS a VALUES ($1, 1, now() + interval '15 minutes') ON CONFLICT (id) DO UPDATE SET
       tries = CASE WHEN a.resets_at > now() THEN a.tries + 1 ELSE 1 END,
       resets_at = CASE WHEN a.resets_at > now() THEN a.resets_at ELSE excluded.resets_at END
     RETURNING tries, ceil(extract(epoch FROM resets_at - now()) / 60)::integer AS minutes`,
    [id],
  );
}

export function uncountAttempt(db: Db, id: string): Promise<number> {
  return db.run('UPDATE attempts SET tries = tries - 1 WHERE id = $1', [id]);
}
