import { snakeCase } from 'change-case';
import { Column, DefaultNamingStrategy } from 'typeorm';

/** camelCase in TypeScript, snake_case in SQL. */
export class SnakeCaseColumns extends DefaultNamingStrategy {
  override columnName(property: string): string {
    return snakeCase(property);
  }
}

/** A `timestamptz` that services see as an ISO string, as they do in rows from SQL. */
export function TimeColumn(): PropertyDecorator {
  const transformer = { to: (value: unknown) => value, from: (value: Date | null) => value?.toISOString() ?? null };
  return Column('timestamptz', { transformer });
}
