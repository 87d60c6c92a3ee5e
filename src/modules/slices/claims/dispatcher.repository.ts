import { nullable, oneOf, type Context } from '../../../core/index.js';
import { UNFILED } from '../cards/slice.entity.js';
import { PRIORITY } from '../cards/slices.dto.js';
import { IS_BLOCKED, IS_HELD, isReadyFor, isSomeoneElses } from './readiness.repository.js';

const OBSTACLES = ['needs_design', 'needs_done_when', 'ready_to_ship', 'held', 'blocked', 'assigned'] as const;
export type Obstacle = (typeof OBSTACLES)[number];

/** Live areas in their order, then the Inbox, as `lanes`. `$2` is the one area that is wanted, if any. */
const LANES = `(
  SELECT id, rank FROM areas WHERE workspace_id = $1 AND NOT archived AND id = coalesce($2, id)
  UNION ALL SELECT ${UNFILED}, NULL WHERE $2 IS NULL
  ORDER BY rank NULLS LAST, id) lanes`;

/**
 * Returns the id of the ready card that is first by priority, then lane, then rank. It probes each lane for each priority
 * until it finds one. BETWEEN keeps the priority in the sort, so that only the index `slices_to_claim` gives the order:
 * with `=`, the planner may search a whole lane for an urgent card where its statistics know of none.
 */
export async function findNextReady({ db, actor }: Context, areaId: number | undefined): Promise<number | undefined> {
  const [id] = await db.values(
    Number,
    `SELECT card.id FROM (
       SELECT wanted, lanes.id AS lane, row_number() OVER (ORDER BY place, lanes.rank NULLS LAST, lanes.id) AS turn
       FROM unnest($4::text[]) WITH ORDINALITY priorities (wanted, place), ${LANES} ORDER BY turn
     ) turns, LATERAL (
       SELECT id FROM slices
       WHERE workspace_id = $1 AND lane = turns.lane AND priority BETWEEN wanted AND wanted AND ${isReadyFor('$3')}
       ORDER BY priority, rank, id LIMIT 1
     ) card ORDER BY turn LIMIT 1`,
    [actor.workspace.id, areaId, actor.userId, PRIORITY.values],
  );
  return id;
}

/** Counts the open cards by what keeps each from being ready, most first. */
export function countByObstacle(
  { db, actor }: Context,
  areaId: number | undefined,
): Promise<{ obstacle: Obstacle | null; cards: number }[]> {
  return db.rows(
    { obstacle: nullable(oneOf(OBSTACLES)), cards: Number },
    `SELECT CASE WHEN stage <> 'executing' THEN stage WHEN ${IS_HELD} THEN 'held' WHEN ${IS_BLOCKED} THEN 'blocked'
                 WHEN ${isSomeoneElses('$3')} THEN 'assigned' END AS obstacle, count(*) AS cards
     FROM slices WHERE workspace_id = $1 AND status = 'open' AND lane IN (SELECT id FROM ${LANES}) GROUP BY 1 ORDER BY 2 DESC, 1`,
    [actor.workspace.id, areaId, actor.userId],
  );
}
