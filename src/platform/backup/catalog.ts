import { jsonOf, type Db } from '../../core/index.js';

/**
 * Tables that would be most of an archive's rows, with the SQL that makes each again from the others. It runs on the
 * schema that the archive had, so it must go on fitting older ones.
 */
export const REBUILT: Record<string, string> = {
  search_postings: `
    INSERT INTO search_postings (term, scope, document, count, words)
    SELECT term, scope, id, count, words FROM search_documents, unnest(terms, counts) AS own (term, count)
    WHERE posted ORDER BY 1, 2, 3`,
};

/** Every other table is backed up, with no need to name it anywhere. */
export const LEFT_OUT = [
  // Files on their way into an import, and counts of failed sign-ins: both lapse by themselves.
  'uploads',
  'upload_parts',
  'attempts',
  // Callers' copies of what they read, which lapse too.
  'readings',
  // A restored copy gets a name of its own in Redis, or it would take the original's jobs.
  'job_queue',
  // Each restore leaves its own.
  'last_restore',
  // The header lists these, and a restore runs them.
  'migrations',
  ...Object.keys(REBUILT),
];

export interface Column {
  name: string;
  /** Quoted for SQL. */
  identifier: string;
  type: string;
}

export interface Table {
  name: string;
  /** Quoted for SQL. */
  identifier: string;
  /** Without the generated ones, which the database works out again. */
  columns: Column[];
}

/** The store's tables, apart from any that an extension brought. */
export function tablesIn(db: Db): Promise<Table[]> {
  return db.rows(
    { name: String, identifier: String, columns: jsonOf<Column[]>() },
    `SELECT relname AS name, quote_ident(relname) AS identifier, (
       SELECT coalesce(json_agg(json_build_object(
         'name', attname, 'identifier', quote_ident(attname), 'type', format_type(atttypid, atttypmod)
       ) ORDER BY attnum), '[]')
       FROM pg_attribute WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     ) AS columns
     FROM pg_class t
     WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())
       AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = t.oid AND deptype = 'e')
     ORDER BY relname`,
  );
}

/** The names of the migrations that the store has had, in order. */
export async function migrationsIn(db: Db): Promise<string[]> {
  if (!(await db.value(Boolean, `SELECT to_regclass('migrations') IS NOT NULL`))) return [];
  return db.values(String, 'SELECT name FROM migrations ORDER BY timestamp');
}

/** For the rest of the transaction, values are written exactly, and alike whatever the server's own settings. */
export async function useExactText(db: Db): Promise<void> {
  await db.run(
    `SET LOCAL extra_float_digits = 3; SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres;
     SET LOCAL TimeZone = UTC; SET LOCAL bytea_output = hex`,
  );
}

/** By convention, what the vault has sealed is in a column named `sealed_…`. */
export async function sealedValues(db: Db): Promise<string[]> {
  const values: string[] = [];
  for (const table of await tablesIn(db)) {
    for (const { identifier } of table.columns.filter(({ name }) => name.startsWith('sealed_'))) {
      const sql = `SELECT ${identifier} AS sealed FROM ${table.identifier} WHERE ${identifier} IS NOT NULL`;
      for (const sealed of await db.values(String, sql)) values.push(sealed);
    }
  }
  return values;
}
