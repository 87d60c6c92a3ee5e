import type { Db } from '../../core/index.js';

const LEAST_ROWS = 1000;

const TABLE = { name: String, known: Number, inserted: Number };
const TABLES = `
  SELECT oid::regclass::text AS name, reltuples::bigint AS known, pg_stat_get_xact_tuples_inserted(oid) AS inserted
  FROM pg_class WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())`;

/**
 * Analyses each table that the work doubles. A server's autovacuum may take a minute to do so, and until then plans that
 * suit the smaller table scan all the new rows.
 */
export async function withFreshStatistics<T>(db: Db, work: () => Promise<T>): Promise<T> {
  // The counts may still include the connection's earlier transactions.
  const earlier = new Map((await db.rows(TABLE, TABLES)).map(({ name, inserted }) => [name, inserted]));
  const result = await work();
  const doubled = (await db.rows(TABLE, TABLES))
    .filter(({ name, known, inserted }) => inserted - earlier.get(name)! >= Math.max(LEAST_ROWS, known))
    .map(({ name }) => name);
  // Its lock lasts until the commit, so two imports that waited for it could deadlock.
  if (doubled.length > 0) await db.run(`ANALYZE (SKIP_LOCKED) ${doubled.join()}`);
  return result;
}
