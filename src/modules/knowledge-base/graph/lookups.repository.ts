// What items, search and history ask about nodes, across branches.
import { columnsOf, nullable, withoutNulls, type Context, type Db, type RowOf } from '../../../core/index.js';
import type { ItemLabel } from '../../history/index.js';
import type { KnownItem } from '../../items/index.js';
import { IS_STALE } from '../freshness/staleness.repository.js';
import { MAIN } from '../names.js';
import { NodeEntity } from './node.entity.js';

export async function describeNodes({ db, actor }: Context, keys: string[]): Promise<KnownItem[]> {
  const nodes = await db.rows(
    { key: String, title: String, branch: nullable(String), stale: nullable(Boolean) },
    `SELECT DISTINCT ON (key) key, n.title, nullif(branch, '${MAIN}') AS branch, ${IS_STALE} AS stale
     FROM kb_nodes n LEFT JOIN kb_branches b ON b.workspace_id = $1 AND b.id = n.branch
     WHERE n.workspace_id = $1 AND key = ANY($2) AND NOT deleted AND (branch = '${MAIN}' OR b.status = 'open')
     ORDER BY key, b.seq NULLS FIRST`,
    [actor.workspace.id, keys],
  );
  return nodes.map(({ key, ...node }) => ({ item: key, kind: 'node', ...withoutNulls(node), ref: key }));
}

const SEARCHED = {
  ref: String,
  stale: nullable(Boolean),
  ...columnsOf(NodeEntity, 'branch', 'key', 'id', 'title', 'uri', 'content'),
};

/** A ref is `branch/key`. */
export function nodesToIndex(db: Db, workspaceId: string, refs: readonly string[]): Promise<RowOf<typeof SEARCHED>[]> {
  return db.rows(
    SEARCHED,
    `SELECT ref, n.* FROM unnest($2::text[]) AS ref, LATERAL (
       SELECT branch, key, id, title, uri, content, ${IS_STALE} AS stale FROM kb_nodes n
       WHERE workspace_id = $1 AND key = substr(ref, strpos(ref, '/') + 1) AND branch = split_part(ref, '/', 1) AND NOT deleted LIMIT 1) n
     WHERE NOT EXISTS (SELECT FROM kb_branches b WHERE b.workspace_id = $1 AND b.id = n.branch AND b.status = 'merged')`,
    [workspaceId, refs],
  );
}

/** A node goes by its title on main, or else in a branch, or else when it was deleted. */
export async function labelNodes({ db, actor }: Context, keys: readonly string[]): Promise<ItemLabel[]> {
  if (keys.length === 0) return [];
  return db.rows(
    { stored: String, item: String, title: String },
    `SELECT 'node:' || wanted AS stored, wanted AS item, coalesce(
       (SELECT title FROM kb_nodes WHERE workspace_id = $1 AND key = wanted ORDER BY branch <> '${MAIN}' LIMIT 1),
       deleted_row('kb_nodes', jsonb_build_object('workspace_id', $1::uuid, 'key', wanted, 'branch', '${MAIN}')) ->> 'title',
       wanted
     ) AS title FROM unnest($2::text[]) wanted`,
    [actor.workspace.id, keys],
  );
}
