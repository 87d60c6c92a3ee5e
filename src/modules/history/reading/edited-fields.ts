import { camelCase } from 'change-case';
import { groupBy, type Db } from '../../../core/index.js';
import type { TableRules } from '../tables.js';

/** A change that did nothing but edit one item, which the reader may see. */
export interface LoneEdit {
  changeId: string;
  item: string;
}

interface EditedRow {
  changeId: string;
  table: string;
  columns: string[];
}

/** What each edit set, in a person's words, by change. One with a part that has no name is left out, not half told. */
export async function editedFields(
  db: Db,
  edits: readonly LoneEdit[],
  tables: Record<string, TableRules>,
): Promise<Map<string, string[]>> {
  if (edits.length === 0) return new Map();
  const rows = await db.rows<EditedRow>(
    `SELECT e.change_id, e.table_name AS "table", ARRAY(SELECT jsonb_object_keys(e.after)) AS columns
     FROM unnest($1::uuid[], $2::text[]) AS edit (change_id, item) JOIN change_entries e USING (change_id), place_of(e) place
     WHERE e.before IS NOT NULL AND place.effect = 'changed' AND place.items[1] = edit.item`,
    [edits.map(({ changeId }) => changeId), edits.map(({ item }) => item)],
  );
  const fields = new Map<string, string[]>();
  for (const [changeId, edited] of groupBy(rows, (row) => row.changeId)) {
    const names = edited.flatMap(({ table, columns }) => namesOf(columns, tables[table]));
    if (names.every((name) => name !== undefined)) fields.set(changeId, [...new Set(names)].toSorted());
  }
  return fields;
}

function namesOf(columns: string[], rules?: TableRules): (string | undefined)[] {
  return columns
    .map((column) => camelCase(column))
    .filter((column) => !rules?.secondary?.includes(column))
    .map((column) => rules?.fields?.[column]);
}
