import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  anyOf,
  cutPage,
  manyForEach,
  pageSize,
  prepared,
  Refusal,
  resumeAfter,
  type Context,
  type ItemKind,
} from '../../core/index.js';
import { ItemLinkEntity } from './item-link.entity.js';
import type { LinkedItem, LinkedItemPage, ListLinksInput } from './items.dto.js';
import { identityOf, Items, type ItemRef } from './items.js';

/** From a card to one that waits for it. */
export const BLOCKS = 'blocks';
/** From a block to the card that was made of it. */
export const PROMOTED_TO = 'promoted-to';
/** How many of its links an item shows when it is read. `GET /links` pages through them all. */
export const LINKS_SHOWN = 200;

export interface LinkDraft {
  from: ItemRef;
  relation: string;
  to: ItemRef;
}

/** A link, seen from the item whose ref is `own`. */
type LinkEnd = ItemRef & Pick<LinkedItem, 'relation' | 'direction'> & { own: string; seq: number };

/** The links between items. Writers have checked access to both ends; readers get only what they may see. */
@Injectable()
export class ItemLinks {
  constructor(private readonly items: Items) {}

  /** Answers whether the link is new. */
  async add(context: Context, from: ItemRef, relation: string, to: ItemRef): Promise<boolean> {
    if (relation === BLOCKS) await this.requireNoCycle(context, from, to);
    return (await this.addAll(context, [{ from, relation, to }])) > 0;
  }

  /** Answers how many are new. It looks for no cycles. */
  async addAll({ db, actor }: Context, links: readonly LinkDraft[]): Promise<number> {
    const rows = links.map((link) => {
      const { from, relation, to } = link;
      const ends = { from_kind: from.kind, from_ref: from.ref, to_kind: to.kind, to_ref: to.ref };
      return { id: idOf(actor.workspace.id, link), relation, ...ends };
    });
    const added = await db.rows(
      `INSERT INTO item_links (workspace_id, from_kind, from_ref, relation, to_kind, to_ref, id)
       SELECT $1, from_kind, from_ref, relation, to_kind, to_ref, id FROM json_populate_recordset(null::item_links, $2)
       ON CONFLICT DO NOTHING RETURNING id`,
      [actor.workspace.id, JSON.stringify(rows)],
    );
    return added.length;
  }

  async remove({ db, actor }: Context, link: LinkDraft): Promise<void> {
    await db.rows('DELETE FROM item_links WHERE id = $1', [idOf(actor.workspace.id, link)]);
  }

  async relationsBetween({ db, actor }: Context, from: ItemRef, to: ItemRef): Promise<string[]> {
    const links = await db.rows<{ relation: string }>(
      `SELECT relation FROM item_links
       WHERE workspace_id = $1 AND (from_kind, from_ref, to_kind, to_ref) = ($2, $3, $4, $5) ORDER BY seq`,
      [actor.workspace.id, from.kind, from.ref, to.kind, to.ref],
    );
    return links.map(({ relation }) => relation);
  }

  async removeAll({ db, actor }: Context, links: readonly LinkDraft[]): Promise<void> {
    await db.table(ItemLinkEntity).deleteMany(links.map((link) => ({ id: idOf(actor.workspace.id, link) })));
  }

  /** Whoever adds a blocker, or acts on there being none, takes this before any card's row. */
  lockBlockers({ db, actor }: Context): Promise<void> {
    return db.lock(`blockers:${actor.workspace.id}`);
  }

  /** Refuses to have `from` block `to` where `to` already blocks `from`, however indirectly. */
  async requireNoCycle(context: Context, from: ItemRef, to: ItemRef): Promise<void> {
    await this.lockBlockers(context);
    const cycle = await context.db.first(
      `WITH RECURSIVE waiting (kind, ref) AS (
         SELECT $4::text, $5::text COLLATE "C"
         UNION SELECT to_kind, to_ref FROM waiting JOIN item_links ON (from_ref, from_kind) = (ref, kind)
         WHERE workspace_id = $1 AND relation = '${BLOCKS}'
       ) SELECT ref FROM waiting WHERE (kind, ref) = ($2, $3) LIMIT 1`,
      [context.actor.workspace.id, from.kind, from.ref, to.kind, to.ref],
    );
    if (!cycle) return;
    const known = await this.items.describe(context, [from, to]);
    const [blocker, waiter] = [from, to].map((end) => known.get(identityOf(end))?.item ?? 'a card');
    throw new Refusal(
      'refused',
      `${blocker} already waits for ${waiter}, directly or through others, so blocking it would close a cycle. Unlink one of those first.`,
    );
  }

  /** The first links of each of the items, oldest first. */
  async of(context: Context, kind: ItemKind, refs: readonly string[]): Promise<LinkedItem[][]> {
    const shown = await this.visible(context, await endsAt(context, kind, refs, { after: 0, limit: LINKS_SHOWN }));
    return manyForEach(refs, shown, ({ own }) => own).map((group) => group.map(({ link }) => link));
  }

  async list(context: Context, input: ListLinksInput): Promise<LinkedItemPage> {
    const { kind, ref } = await this.items.get(context, input.item, 'item');
    const [after] = resumeAfter(input, [0] as [number]);
    const ends = await endsAt(context, kind, [ref], { after, limit: pageSize(input) + 1 });
    const { rows, cursor } = cutPage(ends, input, ({ seq }) => [seq]);
    return { links: (await this.visible(context, rows)).map(({ link }) => link), cursor };
  }

  private async visible(context: Context, ends: LinkEnd[]): Promise<{ own: string; link: LinkedItem }[]> {
    const known = await this.items.describe(context, ends);
    return ends.flatMap(({ own, relation, direction, ...end }) => {
      const found = known.get(identityOf(end));
      if (!found) return [];
      const { ref: _ref, ...item } = found;
      return { own, link: { relation, direction, ...item } };
    });
  }
}

function endsAt(
  { db, actor }: Context,
  kind: ItemKind,
  refs: readonly string[],
  { after, limit }: { after: number; limit: number },
): Promise<LinkEnd[]> {
  const side = (own: string, other: string, direction: string): string =>
    `SELECT seq, ${own}_ref AS own, relation, '${direction}' AS direction, ${other}_kind AS kind, ${other}_ref AS ref
     FROM item_links WHERE workspace_id = $1 AND ${own}_kind = $2 AND ${own}_ref = ${anyOf('$3::text[]')} AND seq > $4`;
  return db.rows(
    prepared(`SELECT seq, own, relation, direction, kind, ref FROM (
       SELECT *, row_number() OVER (PARTITION BY own ORDER BY seq) AS place
       FROM (${side('from', 'to', 'out')} UNION ALL ${side('to', 'from', 'in')}) ends
     ) numbered WHERE place <= $5 ORDER BY seq`),
    [actor.workspace.id, kind, refs, after, limit],
  );
}

/** Made of what the link is, which keeps it unique where two long node keys would not fit one index entry. */
function idOf(workspaceId: string, { from, relation, to }: LinkDraft): string {
  const identity = JSON.stringify([workspaceId, identityOf(from), relation, identityOf(to)]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 32);
}
