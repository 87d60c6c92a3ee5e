import type { Context } from '../../../core/index.js';

/** Returns the first few imported cards that their tracker called `name`, in any case. A number is always an id. */
export async function findByOldKey({ db, actor }: Context, name: string): Promise<{ id: number; ref: string }[]> {
  if (/^\d+$/.test(name)) return [];
  return db.rows(
    { id: Number, ref: String },
    `SELECT id, k.key || '-' || number AS ref FROM slices JOIN card_keys k USING (workspace_id) WHERE id = ANY(ARRAY(
       SELECT slice_id FROM imported_cards WHERE workspace_id = $1 AND old_key(key) = lower($2)
       UNION SELECT id FROM slices WHERE workspace_id = $1 AND external_key IS NOT NULL AND old_key(external_key) = lower($2)
         AND EXISTS (SELECT FROM imported_cards WHERE slice_id = slices.id OFFSET 0)))
     ORDER BY number LIMIT 5`,
    [actor.workspace.id, name],
  );
}
