// How nodes use types and sources.
import { selectList, type Context } from '../../../core/index.js';
import { MAIN } from '../names.js';
import { CountedType, NodeType } from './types.dto.js';

/** Returns the type with this id, or without one all of them. */
export function countedTypes({ db, actor }: Context, id?: string): Promise<CountedType[]> {
  return db.rows(
    CountedType,
    `SELECT ${selectList(NodeType)},
            (SELECT count(*) FROM kb_nodes n WHERE n.workspace_id = $1 AND n.kind = t.id AND n.branch = '${MAIN}') AS nodes
     FROM kb_types t WHERE workspace_id = $1 AND ($2::text IS NULL OR id = $2) ORDER BY id`,
    [actor.workspace.id, id],
  );
}

export function countInOpenBranches({ db, actor }: Context, kind: string): Promise<number> {
  return db.value(
    Number,
    `SELECT count(*) FROM kb_nodes n JOIN kb_branches b ON b.workspace_id = $1 AND b.id = n.branch
     WHERE n.workspace_id = $1 AND n.kind = $2 AND b.status = 'open' AND NOT n.deleted`,
    [actor.workspace.id, kind],
  );
}

/** Returns the states that nodes of the type are in, and that the type does not have. */
export function strayStates({ db, actor }: Context, { id, states }: NodeType): Promise<string[]> {
  return db.values(
    String,
    'SELECT DISTINCT state FROM kb_nodes WHERE workspace_id = $1 AND kind = $2 AND state <> ALL($3) AND state IS NOT NULL',
    [actor.workspace.id, id, states.map((state) => state.id)],
  );
}

/** Returns the nodes that have content of a deleted type, or that come from one of `sources` which no longer exists. */
export function keysWithoutTypeOrSource(
  { db, actor }: Context,
  deletedTypes: string[],
  sources: string[],
): Promise<string[]> {
  return db.values(
    String,
    `SELECT DISTINCT key FROM kb_nodes WHERE workspace_id = $1 AND NOT deleted AND kind = ANY($2) AND content IS NOT NULL
     UNION SELECT key FROM unnest($3::text[]) wanted, kb_nodes WHERE workspace_id = $1 AND NOT deleted AND source = wanted
       AND NOT EXISTS (SELECT FROM kb_sources s WHERE s.workspace_id = $1 AND s.id = wanted)`,
    [actor.workspace.id, deletedTypes, sources],
  );
}

/** Returns the rows of a kind on main, and in the branches that may yet be merged. */
export function unmergedRowsOf({ db, actor }: Context, kind: string): Promise<{ branch: string; key: string }[]> {
  return db.rows(
    { branch: String, key: String },
    `SELECT branch, key FROM kb_nodes n WHERE workspace_id = $1 AND kind = $2
     AND NOT EXISTS (SELECT FROM kb_branches b WHERE b.workspace_id = $1 AND b.id = n.branch AND b.status = 'merged')`,
    [actor.workspace.id, kind],
  );
}
