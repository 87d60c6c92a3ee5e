import type { Db } from '../../../core/index.js';

const BULK_KILOBYTES = 32 * 1024;

const SHORT_PENDING_LISTS = `
  SELECT oid::regclass::text AS name, option_value::int AS kilobytes FROM pg_class, pg_options_to_table(reloptions)
  WHERE relkind = 'i' AND option_name = 'gin_pending_list_limit'`;

/**
 * A GIN index merges its pending list whenever that is full, and each merge rewrites the entry of every common key. The
 * lists are kept short for searches, so here they are lengthened for the work, and merged once at its end. Only the
 * embedded database may do this: on a server, altering an index would lock out its readers.
 */
export async function withLongPendingLists<T>(db: Db, work: () => Promise<T>): Promise<T> {
  const indexes = await db.rows({ name: String, kilobytes: Number }, SHORT_PENDING_LISTS);
  const limit = (name: string, kilobytes: number): Promise<number> =>
    db.run(`ALTER INDEX ${name} SET (gin_pending_list_limit = ${kilobytes})`);
  for (const { name } of indexes) await limit(name, BULK_KILOBYTES);
  const result = await work();
  for (const { name, kilobytes } of indexes) {
    await db.run('SELECT gin_clean_pending_list($1::regclass)', [name]);
    await limit(name, kilobytes);
  }
  return result;
}
