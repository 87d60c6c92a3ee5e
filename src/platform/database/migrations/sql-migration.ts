import type { MigrationInterface, QueryRunner } from 'typeorm';

export type Migration = new () => MigrationInterface;

/** A forward-only migration. A released one is never edited: add the next number instead. */
export function sqlMigration(order: number, title: string, sql: string): Migration {
  return class implements MigrationInterface {
    // TypeORM orders migrations by the last 13 digits of their names.
    readonly name = `${title}-${String(order).padStart(13, '0')}`;

    async up(runner: QueryRunner): Promise<void> {
      await runner.query(sql);
    }

    down(): Promise<void> {
      return Promise.reject(new Error('Migrations only go forward'));
    }
  };
}
