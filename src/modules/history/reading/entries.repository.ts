import { setImmediate as nextTurn } from 'node:timers/promises';
import { camelCase, snakeCase } from 'change-case';
import { inChunks, jsonOf, nullable, type Db, type RowOf } from '../../../core/index.js';
import { toColumns, toProperties, type Entry, type RecordedTable, type Row } from '../tables.js';

/** Other calls are served between turns. */
const ENTRIES_IN_A_TURN = 500;

const ENTRY = {
  changeId: String,
  operation: String,
  seq: Number,
  table: String,
  key: jsonOf<Row>(),
  before: nullable(jsonOf<Row>()),
  after: nullable(jsonOf<Row>()),
  patched: [String],
  items: [String],
  scopes: [String],
};

const ENTRIES = `
  SELECT e.change_id, c.operation, e.seq, e.table_name AS "table", e.row_key AS key, e.before, e.after, place.items, place.scopes,
         CASE WHEN e.patches IS NULL THEN '{}' ELSE ARRAY(SELECT key FROM jsonb_each(e.patches) WHERE value <> 'null') END AS patched
  FROM changes c JOIN change_entries e ON e.change_id = c.id, placement_of(e) place`;

/** Newest first, without the additions to permanent tables. */
export async function entriesToUndo(db: Db, ids: readonly string[], tables: RecordedTable[]): Promise<Entry[]> {
  const sql = `${ENTRIES} WHERE c.id = ANY($1) AND e.table_name = ANY($2) AND (e.before IS NOT NULL OR e.table_name <> ALL($3))`;
  const names = [tables, tables.filter(({ permanent }) => permanent)].map((some) => some.map(({ name }) => name));
  // For thousands of entries, a server would spend longer compiling the placements than applying them.
  await db.run('SET LOCAL jit = off');
  const entries: Entry[] = [];
  for (const rows of inChunks(await db.rows(ENTRY, sql, [ids, ...names]), ENTRIES_IN_A_TURN)) {
    if (entries.length > 0) await nextTurn();
    entries.push(...rows.map(toEntry));
  }
  // Sorted here, so that the first rows are read while the database makes the rest.
  return entries.toSorted((one, other) => other.seq - one.seq);
}

/** Those that a reader with the scopes may see, oldest first. */
export async function visibleEntries(
  db: Db,
  { id, scopes, afterSeq, limit }: { id: string; scopes: string[]; afterSeq: number; limit: number },
): Promise<Entry[]> {
  const sql = `${ENTRIES} WHERE c.id = $1 AND e.seq > $2 AND place.scopes <> '{}' AND place.scopes <@ $3::text[]
               ORDER BY e.seq LIMIT $4`;
  return (await db.rows(ENTRY, sql, [id, afterSeq, scopes, limit])).map(toEntry);
}

/** A change that did nothing but edit one item, which the reader may see. */
export interface LoneEdit {
  changeId: string;
  item: string;
}

/** The properties that each edit set, row by row. */
export async function editedRows(
  db: Db,
  edits: readonly LoneEdit[],
): Promise<{ changeId: string; table: string; columns: string[] }[]> {
  const rows = await db.rows(
    { changeId: String, table: String, columns: [String] },
    `SELECT e.change_id, e.table_name AS "table", ARRAY(SELECT jsonb_object_keys(e.after)) AS columns
     FROM unnest($1::uuid[], $2::text[]) AS edit (change_id, item) JOIN change_entries e USING (change_id), placement_of(e) place
     WHERE e.before IS NOT NULL AND place.effect = 'changed' AND place.items[1] = edit.item`,
    [edits.map(({ changeId }) => changeId), edits.map(({ item }) => item)],
  );
  return rows.map((row) => ({ ...row, columns: row.columns.map((column) => camelCase(column)) }));
}

/** Those of the changes that wrote the row: any of it, or one of the given columns. */
export function changesThatWrote(
  db: Db,
  { table, key, columns }: { table: string; key: object; columns?: string[] },
  ids: readonly string[],
): Promise<string[]> {
  return db.values(
    String,
    `SELECT DISTINCT change_id FROM change_entries WHERE change_id = ANY($1) AND table_name = $2 AND row_key = $3
     AND ($4::text[] IS NULL OR coalesce(after, before) ?| $4)`,
    [ids, table, JSON.stringify(toColumns(key)), columns?.map((name) => snakeCase(name))],
  );
}

/** It names each property, since an undo makes tens of thousands of these and a rest pattern is slow. */
function toEntry(row: RowOf<typeof ENTRY>): Entry {
  const { changeId, operation, seq, table, items, scopes, key, before, after, patched } = row;
  return {
    changeId,
    operation,
    seq,
    table,
    items,
    scopes,
    key: toProperties(key),
    before: before && toProperties(before),
    after: after && toProperties(after),
    patched: patched.map((column) => camelCase(column)),
  };
}
