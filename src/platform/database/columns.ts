import { snakeCase } from 'change-case';
import { Column, DefaultNamingStrategy, getMetadataArgsStorage } from 'typeorm';
import { columnsOf, memoized, selectList, type Shape } from '../../core/index.js';

/** camelCase in TypeScript, snake_case in SQL. */
export class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return snakeCase(property);
  }
}

/** A `timestamptz` that services see as an ISO string, as they do in rows from SQL. */
export function TimeColumn(options: { nullable?: boolean } = {}): PropertyDecorator {
  const transformer = { to: (value: unknown) => value, from: (value: Date | null) => value?.toISOString() ?? null };
  return Column('timestamptz', { ...options, transformer });
}

const OUTSIDE_HISTORY = Symbol('outside history');

/** Marks an entity whose changes are never listed or undone. Any other must be placed by a `HistoryDomain`. */
export function OutsideHistory(): ClassDecorator {
  return (entity) => Reflect.defineMetadata(OUTSIDE_HISTORY, true, entity);
}

export function isOutsideHistory(entity: Shape): boolean {
  return Reflect.hasMetadata(OUTSIDE_HISTORY, entity);
}

/** Every entity that has been imported. */
export function allEntities(): Shape[] {
  return getMetadataArgsStorage().tables.map((table) => table.target as Shape);
}

export const tableOf = memoized((entity: Shape): string => getMetadataArgsStorage().filterTables(entity)[0]!.name!);

/**
 * Some of a table's columns, as a subquery that other modules may read: `FROM ${USERS_VIEW} u`. PostgreSQL plans it as it
 * would the table itself.
 */
export function viewOf<Row extends object>(entity: Shape<Row>, ...names: (keyof Row & string)[]): string {
  return `(SELECT ${selectList(columnsOf(entity, ...names))} FROM ${tableOf(entity)})`;
}
