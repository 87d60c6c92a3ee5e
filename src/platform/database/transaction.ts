import type { QueryRunner } from 'typeorm';
import { prepared } from '../../core/index.js';
import type { ColumnType, ColumnValue, Db, RowOf, RowType, Shape, Table } from '../../core/index.js';
import { toRows, toValues, type SqlRecord } from './rows.js';
import { EntityTable } from './table.js';

export class Transaction implements Db {
  private savepoints = 0;

  constructor(private readonly runner: QueryRunner) {}

  table<Row extends object>(entity: Shape<Row>): Table<Row> {
    return new EntityTable(entity, this.runner);
  }

  // UNCHECKED: begin
  get orm(): import('typeorm').EntityManager {
    return this.runner.manager;
  }
  rows(...args: any[]): Promise<any> {
    return (this.checkedRows as any)(...(typeof args[0] === 'string' ? [{}, ...args] : args));
  }
  first(...args: any[]): Promise<any> {
    return (this.checkedFirst as any)(...(typeof args[0] === 'string' ? [{}, ...args] : args));
  }
  one(...args: any[]): Promise<any> {
    return (this.checkedOne as any)(...(typeof args[0] === 'string' ? [{}, ...args] : args));
  }
  // UNCHECKED: end

  async checkedRows<Type extends RowType>(type: Type, sql: string, parameters?: unknown[]): Promise<RowOf<Type>[]> {
    return toRows(type, await this.records(sql, parameters));
  }

  async checkedFirst<Type extends RowType>(
    type: Type,
    sql: string,
    parameters?: unknown[],
  ): Promise<RowOf<Type> | undefined> {
    return (await this.checkedRows(type, sql, parameters))[0];
  }

  async checkedOne<Type extends RowType>(type: Type, sql: string, parameters?: unknown[]): Promise<RowOf<Type>> {
    return firstOf(await this.checkedRows(type, sql, parameters), sql);
  }

  async values<Type extends ColumnType>(type: Type, sql: string, parameters?: unknown[]): Promise<ColumnValue<Type>[]> {
    return toValues(type, await this.records(sql, parameters)) as ColumnValue<Type>[];
  }

  async value<Type extends ColumnType>(type: Type, sql: string, parameters?: unknown[]): Promise<ColumnValue<Type>> {
    return firstOf(await this.values(type, sql, parameters), sql);
  }

  async run(sql: string, parameters?: unknown[]): Promise<number> {
    return (await this.runner.query(sql, parameters, true)).affected ?? 0;
  }

  async savepoint(): Promise<() => Promise<unknown>> {
    const name = `point_${++this.savepoints}`;
    await this.run(`SAVEPOINT ${name}`);
    return () => this.run(`ROLLBACK TO SAVEPOINT ${name}`);
  }

  async lock(name: string): Promise<void> {
    await this.run(prepared('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))'), [name]);
  }

  private async records(sql: string, parameters?: unknown[]): Promise<SqlRecord[]> {
    return (await this.runner.query(sql, parameters, true)).records ?? [];
  }
}

function firstOf<Item>(items: Item[], sql: string): Item {
  if (items.length === 0) throw new Error(`No row from: ${sql}`);
  return items[0]!;
}
