import { nullable, type Context } from '../../../core/index.js';
import { VisitEntity } from './visit.entity.js';

/** Only a pause ends a visit, so that a reload does not empty the digest that a person is reading. */
const LAST_VISIT = `CASE WHEN visits.seen_at < now() - interval '30 minutes' THEN visits.seen_at ELSE visits.previous_at END`;

export async function findLastVisit({ db, actor }: Context): Promise<string | undefined> {
  const sql = `SELECT ${LAST_VISIT} FROM visits WHERE workspace_id = $1 AND user_id = $2`;
  return (await db.values(nullable(String), sql, [actor.workspace.id, actor.userId]))[0] ?? undefined;
}

/** Returns when the visit before this one ended. */
export async function saveVisit({ db, actor }: Context): Promise<string | null> {
  const visit = await db.one(
    VisitEntity,
    `INSERT INTO visits (workspace_id, user_id, seen_at) VALUES ($1, $2, now())
     ON CONFLICT (workspace_id, user_id) DO UPDATE SET seen_at = now(), previous_at = ${LAST_VISIT} RETURNING *`,
    [actor.workspace.id, actor.userId],
  );
  return visit.previousAt;
}
