import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Context } from '../../core/index.js';
import { Items, type KnownItem } from '../items/index.js';
import { findSummaries, REF } from './cards/slice-rows.js';
import { READ_CARDS } from './permissions.js';
import { parseSliceName } from './refs/refs.js';

const AS_WORK_ITEM = /^cards\/slice\//i;

/** A card is the item that its ref names. Links keep its id, so they outlive a change of the card key. */
@Injectable()
export class CardItems implements OnModuleInit {
  constructor(private readonly items: Items) {}

  onModuleInit(): void {
    this.items.register({
      kind: 'slice',
      permission: READ_CARDS,
      recognises: (name) => parseSliceName(name.replace(AS_WORK_ITEM, '')) !== undefined,
      refOf: async (context, name) =>
        (await findSummaries(context, [name.replace(AS_WORK_ITEM, '')]))[0]?.id.toString(),
      describe: describeCards,
      eventAbout: ({ ref, item }) => ({ subject: `slice:${ref}`, data: { id: Number(ref), ref: item } }),
    });
  }
}

function describeCards({ db, actor }: Context, ids: string[]): Promise<KnownItem[]> {
  return db.rows(
    `SELECT ${REF} AS item, 'slice' AS kind, title, stage, id::text AS ref FROM slices WHERE workspace_id = $1 AND id = ANY($2)`,
    [actor.workspace.id, ids],
  );
}
