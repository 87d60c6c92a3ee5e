import { jsonOf, nullable, type Context } from '../../../core/index.js';
import type { TypeRules } from '../content/fit.js';
import { Move } from '../graph/nodes.dto.js';
import type { StoredNode } from '../graph/rows.js';
import { NODE_COLUMNS, STORED_NODE } from '../graph/stored-rows.repository.js';
import { CONTAINS, MAIN } from '../names.js';
import { WorkItem } from './work-provider.js';

const MOVES_SHOWN = 50;

const ITEMS = `
  SELECT n.key, n.kind, n.title, n.state, jsonb_path_query_array(t.states, '$[*].id') AS states,
         n.state = t.states -> -1 ->> 'id' AS finished
  FROM kb_nodes n JOIN kb_types t ON t.workspace_id = $1 AND t.id = n.kind AND t.category = 'work'
  WHERE n.workspace_id = $1 AND n.branch = '${MAIN}'`;

export function findWork({ db, actor }: Context, keys: readonly string[]): Promise<WorkItem[]> {
  return db.rows(WorkItem, `${ITEMS} AND n.key = ANY($2)`, [actor.workspace.id, keys]);
}

export function workOfKind({ db, actor }: Context, kind: string): Promise<WorkItem[]> {
  return db.rows(WorkItem, `${ITEMS} AND n.kind = $2 ORDER BY n.key`, [actor.workspace.id, kind]);
}

/** Returns the state in which each type of work is finished, by the type's id. */
export async function lastStatesOfWork({ db, actor }: Context): Promise<Map<string, string>> {
  const sql = `SELECT id, states -> -1 ->> 'id' AS state FROM kb_types WHERE workspace_id = $1 AND category = 'work'`;
  const rows = await db.rows({ id: String, state: String }, sql, [actor.workspace.id]);
  return new Map(rows.map(({ id, state }) => [id, state]));
}

export function nodeWithType({ db, actor }: Context, key: string): Promise<StoredNode & { type: TypeRules }> {
  return db.one(
    { ...STORED_NODE, type: jsonOf<TypeRules>() },
    `SELECT ${NODE_COLUMNS}, (SELECT to_jsonb(t) FROM kb_types t WHERE t.workspace_id = $1 AND t.id = n.kind) AS type
     FROM kb_nodes n WHERE workspace_id = $1 AND key = $2 AND branch = '${MAIN}'`,
    [actor.workspace.id, key],
  );
}

/** Returns them oldest first. */
export function latestMoves({ db, actor }: Context, key: string): Promise<Move[]> {
  return db.rows(
    Move,
    `SELECT from_state AS "from", to_state AS "to", user_id, by_assistant, run, at
     FROM (SELECT * FROM kb_moves WHERE workspace_id = $1 AND key = $2 ORDER BY id DESC LIMIT ${MOVES_SHOWN}) moves ORDER BY id`,
    [actor.workspace.id, key],
  );
}

/** Returns each of the nodes with no `src`, and the `contains` links below them on main, all the way down. */
export function linksBelow(
  { db, actor }: Context,
  keys: readonly string[],
): Promise<{ src: string | null; dst: string }[]> {
  return db.rows(
    { src: nullable(String), dst: String },
    `WITH RECURSIVE below AS (
       SELECT null::text COLLATE "C" AS src, unnest($2::text[]) COLLATE "C" AS dst
       UNION SELECT l.src, l.dst FROM below JOIN kb_links l ON l.src = below.dst
       WHERE l.workspace_id = $1 AND l.branch = '${MAIN}' AND l.relation = '${CONTAINS}'
     ) SELECT * FROM below`,
    [actor.workspace.id, keys],
  );
}
