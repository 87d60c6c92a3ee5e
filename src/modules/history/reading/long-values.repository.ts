import { jsonOf, nullable, type Db, type RowOf } from '../../../core/index.js';
import type { Patch } from '../../../platform/index.js';
import { toColumns, type Row } from '../tables.js';

/** One column of one row, from the entry `seq` on. */
export interface ColumnSince {
  key: Row;
  column: string;
  seq: number;
}

const STAGE = { place: Number, seq: nullable(Number), patch: nullable(jsonOf<Patch>()), whole: nullable(String) };

/** On the way back through a column's past, either a patch or the JSON of a whole value. */
export type Stage = RowOf<typeof STAGE>;

/**
 * Returns the stages of each column, by its `place` in the list and newest first: its stored value, then what each
 * deletion of the row and each edit of a long value found.
 */
export function stagesOf(db: Db, table: string, columns: readonly ColumnSince[]): Promise<Stage[]> {
  const sent = columns.map(({ key, column, seq }, place) => ({ place, key: toColumns(key), name: column, seq }));
  const sameKey = Object.keys(sent[0]!.key).map((column) => `t."${column}" = k."${column}"`);
  const since = 'e.row_key = wanted.key AND e.table_name = $2 AND e.seq >= wanted.seq';
  return db.rows(
    STAGE,
    `SELECT place, stage.* FROM jsonb_to_recordset($1) AS wanted (place int, key jsonb, name text, seq bigint), LATERAL (
       SELECT null::bigint AS seq, null::jsonb AS patch, (to_jsonb(t) -> wanted.name)::text AS whole
       FROM jsonb_populate_record(null::${table}, wanted.key) k, LATERAL (SELECT * FROM ${table} t WHERE ${sameKey.join(' AND ')} OFFSET 0) t
       UNION ALL
       SELECT e.seq, null, (before -> wanted.name)::text FROM change_entries e WHERE ${since} AND after IS NULL
       UNION ALL
       SELECT e.seq, nullif(patches -> wanted.name, 'null'), (before -> wanted.name)::text FROM change_entries e
       WHERE ${since} AND jsonb_hash(e.row_key) = jsonb_hash(wanted.key) AND patches IS NOT NULL AND patches ? wanted.name
       OFFSET 0
     ) stage ORDER BY place, stage.seq DESC NULLS FIRST`,
    [JSON.stringify(sent), table],
  );
}
