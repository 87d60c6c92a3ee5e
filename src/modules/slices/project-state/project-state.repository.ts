import { prepared, type Context } from '../../../core/index.js';
import { SUMMARY } from '../cards/selections.repository.js';
import { UNFILED } from '../cards/slice.entity.js';
import { SliceSummary } from '../cards/slices.dto.js';
import { STATE_LIMITS } from './project-state.dto.js';

const CARDS = `SELECT ${SUMMARY.columns} FROM slices WHERE workspace_id = $1`;
const IN_INBOX = `lane = ${UNFILED} AND status = 'open'`;

export function findTotals({ db, actor }: Context): Promise<{ cardKey: string; areaCount: number; openCount: number }> {
  return db.one(
    { cardKey: String, areaCount: Number, openCount: Number },
    prepared(`SELECT key AS card_key,
       (SELECT count(*) FROM areas WHERE workspace_id = $1 AND NOT archived) AS area_count,
       coalesce((SELECT total FROM slice_counts WHERE workspace_id = $1 AND ${IN_INBOX}), 0) AS open_count
     FROM card_keys WHERE workspace_id = $1`),
    [actor.workspace.id],
  );
}

export function findRecentInInbox({ db, actor }: Context): Promise<SliceSummary[]> {
  const sql = `${CARDS} AND ${IN_INBOX} ORDER BY number DESC LIMIT ${STATE_LIMITS.recentInInbox}`;
  return db.rows(SliceSummary, prepared(sql), [actor.workspace.id]);
}

/** Returns each area's first open cards by rank, and the cards that it shipped last, latest first. */
export function findNextAndShipped({ db, actor }: Context, areaIds: number[]): Promise<SliceSummary[]> {
  return db.rows(
    SliceSummary,
    prepared(`SELECT card.* FROM unnest((SELECT $2::integer[])) AS wanted, LATERAL (
       (${CARDS} AND lane = wanted AND status = 'open' ORDER BY rank, id LIMIT ${STATE_LIMITS.cardsInList})
       UNION ALL
       (${CARDS} AND lane = wanted AND status = 'shipped' ORDER BY slices.closed_at DESC, id DESC LIMIT ${STATE_LIMITS.cardsInList})
     ) card ORDER BY closed_at DESC, rank, id`),
    [actor.workspace.id, areaIds],
  );
}
