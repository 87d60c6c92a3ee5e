import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { Extends, type Context } from '../../../core/index.js';
import { entriesOf, HistoryDomain, recorded, TableWriter, type Entry, type Plan } from '../../history/index.js';
import { lockKnowledge } from '../lock.js';
import { READ_KNOWLEDGE, WRITE_KNOWLEDGE } from '../permissions.js';
import { BaselineEntity } from './baseline.entity.js';
import { batchesOf, readInBatches } from '../batches.js';

/** The baselines that one import reads, and those that it will leave. */
export class Baselines {
  private readonly stored = new Map<string, unknown>();
  private readonly next = new Map<string, BaselineEntity['imported']>();

  /** Reads these in place of those read before. */
  async load({ db, actor }: Context, items: Iterable<string>): Promise<void> {
    this.stored.clear();
    const rows = await readInBatches(items, (batch) =>
      db.table(BaselineEntity).findBy({ workspaceId: actor.workspace.id, item: Any(batch) }),
    );
    for (const { item, imported } of rows) this.stored.set(item, imported);
  }

  get<Value>(item: string): Value | undefined {
    return this.stored.get(item) as Value | undefined;
  }

  set(item: string, imported: BaselineEntity['imported'], last = this.stored.get(item)): void {
    if (!isDeepStrictEqual(imported, last)) this.next.set(item, imported);
  }

  async save({ db, actor }: Context): Promise<void> {
    const rows = [...this.next].map(([item, imported]) => ({ workspaceId: actor.workspace.id, item, imported }));
    for (const batch of batchesOf(rows)) await db.table(BaselineEntity).insertMany(batch, 'replace');
  }
}

/** Undoing an import takes its baselines back too. Otherwise what the undo removed would pass for deleted by hand. */
@Injectable()
@Extends(HistoryDomain)
export class BaselineHistory implements HistoryDomain {
  readonly tables = [recorded(BaselineEntity, { noun: 'import', place: null })];
  readonly permissions = { read: READ_KNOWLEDGE, write: WRITE_KNOWLEDGE };

  incidental(entries: readonly Entry[]): Entry[] {
    return entriesOf(BaselineEntity, entries);
  }

  lockForUndo(context: Context): Promise<void> {
    return lockKnowledge(context);
  }

  revert({ db }: Context, plan: Plan): Promise<void> {
    return new TableWriter(db, BaselineEntity, plan.steps(BaselineEntity)).writeAll();
  }
}
