import type { Db } from '../core/index.js';

/** How much background work is waiting, and how much has been given up on. */
export function backlogOf(db: Db): Promise<Record<'events' | 'jobs' | 'failures', number>> {
  return db.one(
    { events: Number, jobs: Number, failures: Number },
    `SELECT (SELECT count(*) FROM events WHERE seq IS NULL) AS events,
            count(*) FILTER (WHERE failed_at IS NULL AND run_at <= now()) AS jobs, count(failed_at) AS failures FROM jobs`,
  );
}
