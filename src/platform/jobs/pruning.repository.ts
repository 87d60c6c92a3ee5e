import type { Db } from '../../core/index.js';

/** SQL for the moment before which rows count as old. */
export const RETENTION_START = `now() - interval '30 days'`;
/** Small enough that waiting calls soon get the embedded database's one connection. */
export const PRUNE_BATCH = 2000;

/** A statement for `Pruner` that deletes one batch of a table's rows. The table needs a column named `id`. */
export function pruning(table: string, condition: string): string {
  return `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE ${condition} LIMIT ${PRUNE_BATCH})`;
}

/** Returns whether the statement found anything to prune. */
export async function pruneBatch(db: Db, statement: string): Promise<boolean> {
  return (await db.run(statement)) > 0;
}
