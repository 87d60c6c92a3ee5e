import { isAssistant, prepared, type Context } from '../../../core/index.js';
import type { ActivityKind, SliceActivity } from './activity.dto.js';

export const ACTIVITY_COLUMNS = `id, slice_id, kind, body, author_id,
  (SELECT email FROM users WHERE id = author_id) AS author_email, by_assistant, at`;

/** The only write to the table. Hold the card's lock, so that its entries commit in the order of their ids. */
export function insertActivity(
  { db, actor }: Context,
  sliceId: number,
  kind: ActivityKind,
  body: string,
): Promise<SliceActivity> {
  return db.one(
    prepared(`INSERT INTO slice_activity (slice_id, kind, body, author_id, by_assistant)
     VALUES ($1, $2, $3, $4, $5) RETURNING ${ACTIVITY_COLUMNS}`),
    [sliceId, kind, body, actor.userId, isAssistant(actor)],
  );
}
