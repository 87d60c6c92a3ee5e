import { snakeCase } from 'change-case';
import type { Actor } from '../../core/index.js';

/** The parameters of a statement that is put together from parts. As everywhere in this module, `$1` is the workspace. */
export class SqlValues {
  readonly all: unknown[];

  constructor(actor: Actor) {
    this.all = [actor.workspace.id];
  }

  /** Returns the value's placeholder. */
  add(value: unknown): string {
    return `$${this.all.push(value)}`;
  }

  /** Returns `column = $n` for each field. The names must come from code, never from a caller. */
  equalities(fields: object): string[] {
    return Object.entries(fields).map(([name, value]) => `${snakeCase(name)} = ${this.add(value)}`);
  }

  /** Returns SQL for the rows, with the column types of `table`. Its other columns, and undefined values, are null. */
  table<Row extends object>(table: string, rows: readonly Row[], names: readonly (keyof Row & string)[]): string {
    const columns = names.map((name) => [snakeCase(name), name] as const);
    // Copying a record that has every property is quicker than growing one.
    const blank: Record<string, unknown> = Object.fromEntries(columns.map(([column]) => [column, undefined]));
    const records = rows.map((row) => {
      const record = { ...blank };
      // A null is left out, which means the same and is less to parse.
      for (const [column, name] of columns) record[column] = row[name] ?? undefined;
      return record;
    });
    return `json_populate_recordset(null::${table}, ${this.add(JSON.stringify(records))})`;
  }
}
