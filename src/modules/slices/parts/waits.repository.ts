import { prepared, type Context } from '../../../core/index.js';
import { BLOCKS, ITEM_LINKS_VIEW } from '../../items/index.js';
import type { Blocker, Waits } from './waits.js';

/** Returns all the blockers and parents of the workspace's cards. */
export async function findWaits({ db, actor }: Context): Promise<Waits> {
  const blockers = await db.rows(
    { from: Number, to: Number },
    `SELECT from_ref::int AS "from", to_ref::int AS "to" FROM ${ITEM_LINKS_VIEW} l
     WHERE workspace_id = $1 AND relation = '${BLOCKS}' AND from_kind = 'slice' AND to_kind = 'slice'`,
    [actor.workspace.id],
  );
  const parents = await db.rows(
    { id: Number, parentId: Number },
    'SELECT id, parent_id FROM slices WHERE workspace_id = $1 AND parent_id IS NOT NULL',
    [actor.workspace.id],
  );
  return { blockers, parents };
}

/** Walks from one blocker along the arrows of waits.ts, so that a single link need not read the whole workspace's. */
export function closesCycle({ db }: Context, { from, to }: Blocker): Promise<boolean> {
  return db.value(
    Boolean,
    `WITH RECURSIVE reached (card, has_ended) AS (
       SELECT $2::integer, false
       UNION SELECT following.* FROM reached, LATERAL (
         SELECT card, true
         UNION ALL SELECT id, false FROM slices WHERE parent_id = card AND NOT has_ended
         UNION ALL SELECT parent_id, true FROM slices WHERE id = card AND has_ended AND parent_id IS NOT NULL
         UNION ALL SELECT to_ref::integer, false FROM ${ITEM_LINKS_VIEW} l
           WHERE from_ref = card::text AND from_kind = 'slice' AND relation = '${BLOCKS}' AND has_ended
         OFFSET 0) following
     ) SELECT EXISTS (SELECT FROM reached WHERE card = $1 AND has_ended)`,
    [from, to],
  );
}

export function countCardsAbove({ db }: Context, id: number): Promise<number> {
  return db.value(Number, prepared('SELECT cardinality(card_lineage($1)) - 1'), [id]);
}

/** Returns the cards that have a parent which is gone, among the `parts` and the parts of the `parents`. */
export function findOrphans(
  { db }: Context,
  parts: number[],
  parents: number[],
): Promise<{ id: number; parentId: number }[]> {
  return db.rows(
    { id: Number, parentId: Number },
    `SELECT id, parent_id FROM slices part WHERE (id = ANY($1) OR parent_id = ANY($2)) AND parent_id IS NOT NULL
     AND NOT EXISTS (SELECT FROM slices WHERE id = part.parent_id OFFSET 0)`,
    [parts, parents],
  );
}
