import { inspect } from 'node:util';
import { camelCase } from 'change-case';
import { columnsIn, isOfType, memoized, type ColumnType, type RowOf, type RowType } from '../../core/index.js';

export type SqlRecord = Record<string, unknown>;

/** Looking at every value would slow large results down, so only tests do. That all columns are there is always checked. */
const CHECKS_VALUES = process.env.NODE_ENV === 'test';

const propertyOf = memoized(camelCase);

/** Turns the driver's records into rows of the type. Throws if they lack one of its columns. */
export function toRows<Type extends RowType>(type: Type, records: SqlRecord[]): RowOf<Type>[] {
  if (records.length === 0) return [];
  const names = Object.keys(records[0]!).map((column) => [column, propertyOf(column)] as const);
  // Copying a row that has every property is about twice as quick as growing one.
  const blank = Object.fromEntries(names.map(([, property]) => [property, null]));
  const promised = Object.entries(columnsIn(type));
  const missing = promised.filter(([name]) => !(name in blank)).map(([name]) => name);
  if (missing.length > 0) throw new Error(`A query did not select ${missing.join(', ')}, which its row type has`);
  return records.map((record) => {
    const row: SqlRecord = { ...blank };
    for (const [column, property] of names) row[property] = plain(record[column]);
    if (CHECKS_VALUES) for (const [name, columnType] of promised) requireType(name, row[name], columnType);
    return row as RowOf<Type>;
  });
}

export function toValues(type: ColumnType, records: SqlRecord[]): unknown[] {
  const [name = ''] = Object.keys(records[0] ?? {});
  const values = records.map((record) => plain(record[name]));
  if (CHECKS_VALUES) for (const value of values) requireType(name, value, type);
  return values;
}

function plain(value: unknown): unknown {
  return value instanceof Date ? value.toISOString() : value;
}

function requireType(name: string, value: unknown, type: ColumnType): void {
  if (!isOfType(value, type)) throw new Error(`A query gave ${inspect(value)} as ${name}, against its row type`);
}
