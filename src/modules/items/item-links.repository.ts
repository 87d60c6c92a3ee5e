import { anyOf, columnsOf, prepared, type Context, type ItemKind, type RowOf } from '../../core/index.js';
import type { ItemLinkEntity } from './item-link.entity.js';
import { LinkedItem } from './items.dto.js';

const LINK_END = { ...columnsOf(LinkedItem, 'relation', 'direction', 'kind'), ref: String, own: String, seq: Number };

/** A link, seen from the item whose ref is `own`. */
export type LinkEnd = RowOf<typeof LINK_END>;

/** Returns how many were new. */
export function insertLinks(
  { db, actor }: Context,
  links: Omit<ItemLinkEntity, 'workspaceId' | 'seq'>[],
): Promise<number> {
  return db.run(
    `INSERT INTO item_links (workspace_id, from_kind, from_ref, relation, to_kind, to_ref, id)
     SELECT $1, link.* FROM json_to_recordset($2)
       AS link ("fromKind" text, "fromRef" text, relation text, "toKind" text, "toRef" text, id uuid)
     ON CONFLICT DO NOTHING`,
    [actor.workspace.id, JSON.stringify(links)],
  );
}

/** Returns up to `limit` links of each item, in either direction, oldest first. */
export function endsAt(
  { db, actor }: Context,
  kind: ItemKind,
  refs: readonly string[],
  { after, limit }: { after: number; limit: number },
): Promise<LinkEnd[]> {
  const side = (own: string, other: string, direction: string): string =>
    `SELECT seq, ${own}_ref AS own, relation, '${direction}' AS direction, ${other}_kind AS kind, ${other}_ref AS ref
     FROM item_links WHERE workspace_id = $1 AND ${own}_kind = $2 AND ${own}_ref = ${anyOf('$3::text[]')} AND seq > $4`;
  return db.rows(
    LINK_END,
    prepared(`SELECT seq, own, relation, direction, kind, ref FROM (
       SELECT *, row_number() OVER (PARTITION BY own ORDER BY seq) AS place
       FROM (${side('from', 'to', 'out')} UNION ALL ${side('to', 'from', 'in')}) ends
     ) numbered WHERE place <= $5 ORDER BY seq`),
    [actor.workspace.id, kind, refs, after, limit],
  );
}
