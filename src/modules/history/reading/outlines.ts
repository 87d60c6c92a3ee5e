import { Injectable } from '@nestjs/common';
import { manyForEach, type Context } from '../../../core/index.js';
import { HistoryDomains } from '../domain.js';
import { ITEMS_SHOWN, type ChangeOutline } from '../history.dto.js';
import type { Scopes } from '../scopes.js';
import { itemGroupsOf, type ItemGroup } from './changes.repository.js';
import { editedFields } from './edited-fields.js';
import { type LoneEdit } from './entries.repository.js';
import { summarize } from './summary.js';

/** Says in brief what changes did, as far as the reader's scopes go. */
@Injectable()
export class Outlines {
  constructor(private readonly domains: HistoryDomains) {}

  async of(context: Context, ids: readonly string[], scopes: Scopes): Promise<ChangeOutline[]> {
    return this.describe(context, ids, await itemGroupsOf(context.db, ids, scopes));
  }

  private async describe(context: Context, ids: readonly string[], groups: ItemGroup[]): Promise<ChangeOutline[]> {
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
