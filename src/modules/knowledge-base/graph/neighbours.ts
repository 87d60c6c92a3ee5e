import type { KbNode, Neighbour } from './nodes.dto.js';
import { LINKS, NODES, type View } from './view.js';

export const SUMMARY_COLUMNS = 'n.key, n.source, n.kind, n.id, n.title, n.uri, n.state, n.version, n.updated_at';

export function toSummary(node: Omit<KbNode, 'branch'>, { branch }: View): KbNode {
  const { key, source, kind, id, title, uri, state, version, updatedAt } = node;
  return { key, source, kind, id, title, uri, state, branch, version, updatedAt };
}

interface Narrowing {
  relation?: string;
  /** The relation, direction and key of the last link already served. */
  after?: readonly string[];
  limit?: number;
}

/** The links of any number of nodes, with the node at each far end, in one statement. */
export async function neighboursOf(
  view: View,
  keys: readonly string[],
  narrowing: Narrowing = {},
): Promise<{ of: string; link: Neighbour }[]> {
  const { relation, after = ['', '', ''], limit } = narrowing;
  const rows = await view.rows<KbNode & Omit<Neighbour, 'node'> & { near: string }>(
    `SELECT l.near, l.relation, l.direction, l.details, far.* FROM (
       SELECT src AS near, relation, 'out' AS direction, dst AS far, details FROM ${LINKS} l WHERE src = ANY($3)
       UNION ALL SELECT dst, relation, 'in', src, details FROM ${LINKS} l WHERE dst = ANY($3)
     ) l, LATERAL (SELECT ${SUMMARY_COLUMNS} FROM ${NODES} n WHERE n.key = l.far LIMIT 1) far
     WHERE ($4::text IS NULL OR l.relation = $4) AND (l.relation, l.direction, l.far) > ($5, $6, $7)
     ORDER BY l.relation, l.direction, l.far LIMIT $8`,
    [[...new Set(keys)], relation, ...after, limit],
  );
  return rows.map((row) => ({
    of: row.near,
    link: { relation: row.relation, direction: row.direction, node: toSummary(row, view), details: row.details },
  }));
}
