import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Extends, type Context } from '../../../core/index.js';
import { HistoryDomain, recorded, TableWriter, type Entry, type Plan } from '../../history/index.js';
import { lockKnowledge } from '../lock.js';
import { READ_KNOWLEDGE, WRITE_KNOWLEDGE } from '../permissions.js';
import { BaselineEntity } from './baseline.entity.js';
import { batchesOf, readInBatches } from './batches.js';

const TABLE = 'kb_imports';

/** What the last import said of each item, such as `node:KEY` or `type:ID`. What differs from it was edited here. */
export class Baselines {
  private readonly stored = new Map<string, unknown>();
  private readonly next = new Map<string, unknown>();

  constructor(private readonly context: Context) {}

  async load(items: Iterable<string>): Promise<void> {
    const { db, actor } = this.context;
    const rows = await readInBatches(items, (batch) =>
      db.rows<{ item: string; imported: unknown }>(
        `SELECT item, imported FROM ${TABLE} WHERE workspace_id = $1 AND item = ANY($2)`,
        [actor.workspace.id, batch],
      ),
    );
    for (const { item, imported } of rows) this.stored.set(item, imported);
  }

  get<Value>(item: string): Value | undefined {
    return this.stored.get(item) as Value | undefined;
  }

  set(item: string, imported: unknown): void {
    if (!isDeepStrictEqual(imported, this.stored.get(item))) this.next.set(item, imported);
  }

  async save(): Promise<void> {
    const { db, actor } = this.context;
    for (const batch of batchesOf([...this.next].map(([item, imported]) => ({ item, imported })))) {
      await db.rows(
        `INSERT INTO ${TABLE} SELECT $1, item, imported FROM jsonb_populate_recordset(null::${TABLE}, $2)
         ON CONFLICT (workspace_id, item) DO UPDATE SET imported = excluded.imported`,
        [actor.workspace.id, JSON.stringify(batch)],
      );
    }
  }
}

/** Undoing an import takes its baselines back too. Otherwise what the undo removed would pass for deleted by hand. */
@Injectable()
@Extends(HistoryDomain)
export class BaselineHistory implements HistoryDomain {
  readonly tables = [recorded(BaselineEntity, { noun: 'import', place: null })];
  readonly permissions = { read: READ_KNOWLEDGE, write: WRITE_KNOWLEDGE };

  incidental(entries: readonly Entry[]): Entry[] {
    return entries.filter(({ table }) => table === TABLE);
  }

  lockForUndo(context: Context): Promise<void> {
    return lockKnowledge(context);
  }

  revert({ db }: Context, plan: Plan): Promise<void> {
    return new TableWriter(db, BaselineEntity, plan.steps(BaselineEntity)).writeAll();
  }
}
