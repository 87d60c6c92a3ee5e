import { camelCase } from 'change-case';
import type { EntityManager, QueryRunner } from 'typeorm';
import { memoized, prepared, type Db } from '../../core/index.js';

type SqlRow = Record<string, unknown>;

const propertyOf = memoized(camelCase);

export class Transaction implements Db {
  constructor(private readonly runner: QueryRunner) {}

  get orm(): EntityManager {
    return this.runner.manager;
  }

  async rows<Row = never>(sql: string, parameters?: unknown[]): Promise<Row[]> {
    const records: SqlRow[] = (await this.runner.query(sql, parameters, true)).records ?? [];
    const names = Object.keys(records[0] ?? {}).map((column) => [column, propertyOf(column)] as const);
    // Copying a row that has every property is about twice as quick as growing one.
    const blank = Object.fromEntries(names.map(([, property]) => [property, null]));
    return records.map((record) => {
      const row: SqlRow = { ...blank };
      for (const [column, property] of names) {
        const value = record[column];
        row[property] = value instanceof Date ? value.toISOString() : value;
      }
      return row as Row;
    });
  }

  async first<Row>(sql: string, parameters?: unknown[]): Promise<Row | undefined> {
    return (await this.rows<Row>(sql, parameters))[0];
  }

  async one<Row>(sql: string, parameters?: unknown[]): Promise<Row> {
    const row = await this.first<Row>(sql, parameters);
    if (row === undefined) throw new Error(`No row from: ${sql}`);
    return row;
  }

  async lock(name: string): Promise<void> {
    await this.rows(prepared('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))'), [name]);
  }
}
