import { groupBy, type Db } from '../../../core/index.js';
import type { TableRules } from '../tables.js';
import { editedRows, type LoneEdit } from './entries.repository.js';

/** What each edit set, in a person's words, by change. One with a part that has no name is left out, not half told. */
export async function editedFields(
  db: Db,
  edits: readonly LoneEdit[],
  tables: Record<string, TableRules>,
): Promise<Map<string, string[]>> {
  if (edits.length === 0) return new Map();
  const rows = await editedRows(db, edits);
  const fields = new Map<string, string[]>();
  for (const [changeId, edited] of groupBy(rows, (row) => row.changeId)) {
    const names = edited.flatMap(({ table, columns }) => namesOf(columns, tables[table]));
    if (names.every((name) => name !== undefined)) fields.set(changeId, [...new Set(names)].toSorted());
  }
  return fields;
}

function namesOf(columns: string[], rules?: TableRules): (string | undefined)[] {
  return columns.filter((column) => !rules?.secondary?.includes(column)).map((column) => rules?.fields?.[column]);
}
