import { jsonOf, type Context, type RowOf } from '../../../core/index.js';
import { authorJson, type Author } from '../../history/index.js';
import { KEYS_VIEW } from '../../identity/index.js';
import { CLAIMS_VIEW, SLICES_VIEW } from '../../slices/index.js';
import { DIGEST_ENTRIES, ProofTally } from './digest.dto.js';

const CARDS = `${SLICES_VIEW} card WHERE workspace_id = $1`;
const SHIPPED = `${CARDS} AND status = 'shipped' AND closed_at >= $2`;

const FINISHED = { toReview: `stage = 'ready_to_ship'`, failing: `stage = 'executing' AND check_hold = 'failed'` };

/** Returns the finished work of one sort that is the actor's to look at: the ids of the newest, and how much there is. */
export function findFinished(
  { db, actor }: Context,
  sort: keyof typeof FINISHED,
): Promise<{ ids: number[]; total: number }> {
  return db.one(
    { ids: [Number], total: Number },
    `WITH found AS (SELECT id, verified_at FROM ${CARDS} AND ${FINISHED[sort]} AND coalesce(assignee_id = $2, true))
     SELECT ARRAY(SELECT id FROM found ORDER BY verified_at DESC, id DESC LIMIT ${DIGEST_ENTRIES}) AS ids, count(*) AS total FROM found`,
    [actor.workspace.id, actor.userId],
  );
}

export function findShipped({ db, actor }: Context, since: string): Promise<number[]> {
  const sql = `SELECT id FROM ${SHIPPED} ORDER BY closed_at DESC, id DESC LIMIT ${DIGEST_ENTRIES}`;
  return db.values(Number, sql, [actor.workspace.id, since]);
}

export function countShipped({ db, actor }: Context, since: string): Promise<ProofTally> {
  const counts = ['checked', 'ran', 'claimed', 'none'].map(
    (proof) => `count(*) FILTER (WHERE proof = '${proof}') AS "${proof}"`,
  );
  return db.one(ProofTally, `SELECT ${counts} FROM ${SHIPPED}`, [actor.workspace.id, since]);
}

const ASSISTANT = { assistant: jsonOf<Author>(), held: [Number] };

/** Returns the assistants that hold a card or whose key is named, in that order, each with its first few cards. */
export function findAssistants(
  { db, actor }: Context,
  keyIds: readonly string[],
  cardsShown: number,
): Promise<RowOf<typeof ASSISTANT>[]> {
  return db.rows(
    ASSISTANT,
    `WITH holds AS (
       SELECT key_id, array_agg(DISTINCT slice_id) AS held FROM ${CLAIMS_VIEW} c
       WHERE expires_at > statement_timestamp() AND EXISTS (SELECT FROM ${CARDS} AND id = slice_id AND status = 'open' OFFSET 0)
       GROUP BY key_id)
     SELECT ${authorJson({ workspaceId: '$1', userId: 'k.user_id', keyId: 'k.id' })} AS assistant, coalesce(held[:$3], '{}') AS held
     FROM ${KEYS_VIEW} k LEFT JOIN holds ON key_id = k.id
     WHERE k.kind = 'assistant' AND k.id = ANY($2::uuid[] || ARRAY(SELECT key_id FROM holds))
     ORDER BY held IS NULL, array_position($2, k.id), k.seq`,
    [actor.workspace.id, keyIds, cardsShown],
  );
}
