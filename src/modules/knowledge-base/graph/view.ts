import { Refusal, type Context } from '../../../core/index.js';
import { choices, CONTAINS, MAIN } from '../names.js';
import {
  LINK_COLUMNS,
  NODE_COLUMNS,
  slotOf,
  UNINDEXED_BRANCH,
  type Link,
  type StoredLink,
  type StoredNode,
} from './stored-rows.js';

// The overlay: a branch's own rows, and those of main that it does not shadow. $1 is the workspace and $2 the branch.
// Nothing is copied and the indexes serve both sides, so a read in a branch costs one more probe for each row.
const nodes = (hint: string): string => `(
  SELECT * FROM kb_nodes n WHERE workspace_id = $1 AND NOT deleted
  AND (${UNINDEXED_BRANCH} = $2 OR ${UNINDEXED_BRANCH} = '${MAIN}' AND NOT EXISTS (
    SELECT FROM kb_nodes own WHERE own.workspace_id = $1 AND own.key = n.key AND own.branch = $2 ${hint})))`;

/** OFFSET 0 keeps it a probe: the planner takes a branch that it has not yet seen for empty, and would load it whole. */
export const NODES = nodes('OFFSET 0');

/** For a query that may match thousands, where loading the branch's keys once is the cheaper way. */
export const MANY_NODES = nodes('');

/** A link shows only while both its ends do, which is for the query to see to, by joining `NODES`. */
export const LINKS = `(
  SELECT * FROM kb_links l WHERE workspace_id = $1 AND NOT deleted
  AND (${UNINDEXED_BRANCH} = $2 OR ${UNINDEXED_BRANCH} = '${MAIN}' AND NOT EXISTS (
    SELECT FROM kb_links own WHERE own.workspace_id = $1 AND own.slot = l.slot AND own.branch = $2
      AND (NOT own.deleted OR own.src = l.src) OFFSET 0)))`;

/** A condition on a link. LIMIT keeps each test a probe by key, whatever the planner believes of the table. */
const BOTH_ENDS_SHOW = ['src', 'dst']
  .map((end) => `(SELECT true FROM ${NODES} n WHERE n.key = ${end} LIMIT 1)`)
  .join(' AND ');

export type ViewedNode = StoredNode & { updatedAt: string };

/** The knowledge base as one branch sees it. */
export class View {
  constructor(
    readonly context: Context,
    readonly branch: string,
  ) {}

  get isMain(): boolean {
    return this.branch === MAIN;
  }

  get main(): View {
    return new View(this.context, MAIN);
  }

  /** Runs SQL over `NODES` and `LINKS`. Its own parameters start at $3. */
  rows<Row>(sql: string, parameters: unknown[] = []): Promise<Row[]> {
    return this.context.db.rows(sql, [this.context.actor.workspace.id, this.branch, ...parameters]);
  }

  nodes(keys: readonly string[]): Promise<ViewedNode[]> {
    return this.rows(`SELECT ${NODE_COLUMNS}, updated_at FROM ${NODES} n WHERE key = ANY($3)`, [keys]);
  }

  async find(key: string): Promise<ViewedNode | undefined> {
    return (await this.nodes([key]))[0];
  }

  async get(key: string): Promise<ViewedNode> {
    const node = await this.find(key);
    if (node) return node;
    const where = this.isMain ? 'on main' : `in the branch ${this.branch}`;
    // The usual slip is to leave out a source, which then defaults to manual.
    const elsewhere = await this.rows<{ key: string }>(
      `SELECT key FROM ${NODES} n WHERE key = ANY(ARRAY(SELECT id || $3 FROM kb_sources WHERE workspace_id = $1)) ORDER BY key`,
      [key.slice(key.indexOf('/'))],
    );
    const remedy =
      elsewhere.length > 0
        ? `Another source has it: ${choices(elsewhere.map((other) => other.key))}.`
        : `Find its source, kind and id, or add it first.${this.isMain ? ' One that was added in a branch is seen only there until it merges.' : ''}`;
    throw new Refusal('not_found', `There is no node ${key} ${where}. ${remedy}`);
  }

  /** The link in the same slot: the link itself, or for `contains` the one from the present parent. */
  async linkInSlotOf(link: Link): Promise<StoredLink | undefined> {
    const sql = `SELECT ${LINK_COLUMNS} FROM ${LINKS} l WHERE slot = $3 AND ${BOTH_ENDS_SHOW}`;
    return (await this.rows<StoredLink>(sql, [slotOf(link)]))[0];
  }

  linksTouching(key: string): Promise<StoredLink[]> {
    return this.rows(`SELECT ${LINK_COLUMNS} FROM ${LINKS} l WHERE $3 IN (src, dst)`, [key]);
  }

  /** The `contains` links above the nodes, all the way up. UNION ends the walk if main and the branch make a cycle. */
  ancestry(keys: readonly string[]): Promise<StoredLink[]> {
    return this.rows(
      `WITH RECURSIVE above AS (
         SELECT ${LINK_COLUMNS} FROM ${LINKS} l WHERE relation = '${CONTAINS}' AND dst = ANY($3)
         UNION SELECT l.* FROM above, LATERAL (
           SELECT ${LINK_COLUMNS} FROM ${LINKS} l WHERE l.relation = '${CONTAINS}' AND l.dst = above.src LIMIT 1) l
       ) SELECT * FROM above`,
      [keys],
    );
  }
}
