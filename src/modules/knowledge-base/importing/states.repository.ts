import type { Context } from '../../../core/index.js';

/** Returns the states that nodes of the kind are in, of those that none but the given nodes is in. */
export function statesHeldOnlyBy({ db, actor }: Context, kind: string, keys: string[]): Promise<string[]> {
  return db.values(
    String,
    `SELECT state FROM kb_nodes LEFT JOIN unnest($3::text[]) AS given ON given = key
     WHERE workspace_id = $1 AND kind = $2 AND state IS NOT NULL GROUP BY state HAVING count(given) = count(*)`,
    [actor.workspace.id, kind, keys],
  );
}
