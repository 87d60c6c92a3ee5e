import { Injectable } from '@nestjs/common';
import { manyForEach, type Context } from '../../../core/index.js';
import { HistoryDomains } from '../domain.js';
import { EFFECT, ITEMS_SHOWN, type ChangeOutline, type Effect } from '../history.dto.js';
import { editedFields, type LoneEdit } from './edited-fields.js';
import { summarize } from './summary.js';

interface ItemGroup {
  changeId: string;
  effect: Effect;
  kind: string;
  total: number;
  items: string[];
}

/** Says in brief what changes did, as far as the reader's scopes go. */
@Injectable()
export class Outlines {
  constructor(private readonly domains: HistoryDomains) {}

  of(context: Context, ids: readonly string[], scopes: readonly string[]): Promise<ChangeOutline[]> {
    return this.read(context, 'change_items', ids, scopes);
  }

  /** For the change that this transaction is making, whose items are not stored yet. */
  async soFar(context: Context, id: string): Promise<ChangeOutline> {
    const scopes = await this.domains.scopes(context);
    const [outline] = await this.read(context, 'items_of_change(($1::uuid[])[1])', [id], scopes);
    return outline!;
  }

  private async read(
    context: Context,
    source: string,
    ids: readonly string[],
    scopes: readonly string[],
  ): Promise<ChangeOutline[]> {
    const groups = await context.db.rows<ItemGroup>(
      `SELECT change_id, ($3::text[])[directness] AS effect, split_part(item, ':', 1) AS kind, count(*) AS total,
              (array_agg(item ORDER BY item))[:${ITEMS_SHOWN}] AS items
       FROM (
         SELECT change_id, item, min(array_position($3::text[], effect)) AS directness FROM ${source}
         WHERE change_id = ANY($1::uuid[]) AND scopes <@ $2::text[] GROUP BY change_id, item
       ) seen GROUP BY change_id, directness, kind ORDER BY directness, kind`,
      [ids, scopes, EFFECT.values],
    );
    const labelOf = await this.domains.labels(
      context,
      groups.flatMap((group) => group.items),
    );
    const byChange = manyForEach(ids, groups, (group) => group.changeId);
    const fields = await editedFields(context.db, byChange.flatMap(loneEditIn), this.domains.tables);
    return byChange.map((own, index) => {
      const titles = own
        .flatMap(({ items, effect }) => items.map((item) => ({ ...labelOf(item), effect })))
        .slice(0, ITEMS_SHOWN);
      return {
        summary: summarize(
          own.map((group) => ({ ...group, title: labelOf(group.items[0]!).title })),
          fields.get(ids[index]!),
        ),
        items: titles.map(({ item }) => item),
        titles,
        itemCount: own.reduce((sum, { total }) => sum + total, 0),
      };
    });
  }
}

function loneEditIn(groups: readonly ItemGroup[]): LoneEdit[] {
  const [first, ...others] = groups.filter(({ effect }) => effect !== 'touched');
  const isLone = first?.effect === 'changed' && first.total === 1 && others.length === 0;
  return isLone ? [{ changeId: first.changeId, item: first.items[0]! }] : [];
}
