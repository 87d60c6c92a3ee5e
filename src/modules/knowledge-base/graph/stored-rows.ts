// Nodes and links as the tables hold them, branch by branch. Only `View` knows what they add up to.
import { createHash } from 'node:crypto';
import { prepared, type Context } from '../../../core/index.js';
import type { Snapshot } from '../content/content.js';
import { CONTAINS, MAIN, type NodeName } from '../names.js';

export type Details = Record<string, unknown>;

export interface StoredNode extends NodeName, Snapshot {
  key: string;
  details: Details;
  state: string | null;
  version: number;
  /** In a branch: this is a tombstone. */
  deleted: boolean;
  /** In a branch: what main had when the branch first touched it, or null if main had nothing. */
  base: Snapshot | null;
}

export interface Link {
  src: string;
  relation: string;
  dst: string;
}

export interface StoredLink extends Link {
  details: Details;
  /** In a branch: this hides main's link from `src`. */
  deleted: boolean;
  /** In a branch: the `src` of the link that main had in this slot when the branch first filled it. */
  baseSrc: string | null;
}

export const NODE_COLUMNS = 'key, source, kind, id, title, uri, content, details, state, version, deleted, base';
export const LINK_COLUMNS = 'src, relation, dst, details, deleted, base_src';

/**
 * The branch column, in a collation that no index has. Until a table is analyzed, the planner takes any branch for a row
 * or two, and would read all of main through the index by branch instead of going by key, `src` or `dst`.
 */
export const UNINDEXED_BRANCH = 'branch COLLATE "C"';

/** A hash, because two long keys together are more than an index entry can hold. */
export function slotOf({ src, relation, dst }: Link): string {
  const identity = relation === CONTAINS ? [relation, dst] : [src, relation, dst];
  return createHash('sha256').update(JSON.stringify(identity)).digest('hex').slice(0, 32);
}

export function describeLink({ src, relation, dst }: Link): string {
  return `${src} ${relation} ${dst}`;
}

export function storedNodes({ db, actor }: Context, branch: string, keys?: readonly string[]): Promise<StoredNode[]> {
  return db.rows(
    `SELECT ${NODE_COLUMNS} FROM kb_nodes WHERE workspace_id = $1 AND branch = $2 AND ($3::text[] IS NULL OR key = ANY($3)) ORDER BY key`,
    [actor.workspace.id, branch, keys],
  );
}

/** With `like`, only the rows in the same slots as those links. */
export function storedLinks({ db, actor }: Context, branch: string, like?: readonly Link[]): Promise<StoredLink[]> {
  return db.rows(
    `SELECT ${LINK_COLUMNS} FROM kb_links WHERE workspace_id = $1 AND branch = $2 AND ($3::uuid[] IS NULL OR slot = ANY($3))
     ORDER BY src, relation, dst`,
    [actor.workspace.id, branch, like?.map(slotOf)],
  );
}

export function storedLinksTouching(
  { db, actor }: Context,
  branch: string,
  keys: readonly string[],
): Promise<StoredLink[]> {
  return db.rows(
    `SELECT ${LINK_COLUMNS} FROM kb_links WHERE workspace_id = $1 AND ${UNINDEXED_BRANCH} = $2
     AND (src = ANY($3) OR dst = ANY($3)) ORDER BY src, relation, dst`,
    [actor.workspace.id, branch, keys],
  );
}

export async function putNodes({ db, actor }: Context, branch: string, nodes: readonly StoredNode[]): Promise<void> {
  if (nodes.length === 0) return;
  const columns = `${NODE_COLUMNS}, search_text`;
  const rows = nodes.map((node) => ({ ...node, search_text: searchText(node) }));
  await db.rows(
    prepared(`INSERT INTO kb_nodes (workspace_id, branch, ${columns}) SELECT $1, $2, ${columns} FROM jsonb_populate_recordset(null::kb_nodes, $3)
     ON CONFLICT (workspace_id, key, branch) DO UPDATE SET (${columns}, updated_at) = (${excluded(columns)}, now())`),
    [actor.workspace.id, branch, JSON.stringify(rows)],
  );
}

export async function putLinks({ db, actor }: Context, branch: string, links: readonly StoredLink[]): Promise<void> {
  if (links.length === 0) return;
  const rows = links.map((link) => ({ ...link, slot: slotOf(link), base_src: link.baseSrc }));
  await db.rows(
    `INSERT INTO kb_links (workspace_id, branch, slot, ${LINK_COLUMNS})
     SELECT $1, $2, slot, ${LINK_COLUMNS} FROM jsonb_populate_recordset(null::kb_links, $3)
     ON CONFLICT (workspace_id, slot, branch) DO UPDATE SET (${LINK_COLUMNS}) = (${excluded(LINK_COLUMNS)})`,
    [actor.workspace.id, branch, JSON.stringify(rows)],
  );
}

export async function dropNodes({ db, actor }: Context, branch: string, keys: readonly string[]): Promise<void> {
  await db.rows('DELETE FROM kb_nodes WHERE workspace_id = $1 AND branch = $2 AND key = ANY($3)', [
    actor.workspace.id,
    branch,
    keys,
  ]);
}

export async function dropLinks({ db, actor }: Context, branch: string, links: readonly Link[]): Promise<void> {
  if (links.length === 0) return;
  await db.rows('DELETE FROM kb_links WHERE workspace_id = $1 AND branch = $2 AND slot = ANY($3)', [
    actor.workspace.id,
    branch,
    links.map(slotOf),
  ]);
}

/** Deletes nodes with their links and their log of moves. Returns how many links went. */
export async function deleteFromMain(context: Context, keys: readonly string[]): Promise<number> {
  if (keys.length === 0) return 0;
  const links = await storedLinksTouching(context, MAIN, keys);
  await dropLinks(context, MAIN, links);
  await dropNodes(context, MAIN, keys);
  await context.db.rows('DELETE FROM kb_moves WHERE workspace_id = $1 AND key = ANY($2)', [
    context.actor.workspace.id,
    keys,
  ]);
  return links.length;
}

const LONGEST_REFERENCE = 300;

/** What `find` looks in: the names of a node, and those of its fields that are short enough to be references. */
function searchText({ id, title, uri, content }: StoredNode): string {
  const references = Object.values(content?.fields ?? {}).filter((value) => String(value).length <= LONGEST_REFERENCE);
  return foldForSearch([id, title, uri ?? '', ...references].join('\n'));
}

export function foldForSearch(text: string): string {
  return text.normalize('NFC').toLowerCase();
}

function excluded(columns: string): string {
  return columns.replaceAll(/\w+/g, 'excluded.$&');
}
