import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { BackgroundTask } from '../background-task.js';
import { Database } from '../database/database.js';

/** SQL for the moment before which rows count as old. */
export const RETENTION_START = `now() - interval '30 days'`;
/** Small enough that waiting calls soon get the embedded database's one connection. */
export const PRUNE_BATCH = 2000;

const FIRST_RUN_MS = 60 * 1000;
const INTERVAL_MS = 60 * 60 * 1000;

/** Deletes old rows, every hour. */
@Injectable()
export class Pruner implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly task = new BackgroundTask(Pruner.name, () => this.prune(), INTERVAL_MS);
  private readonly statements: string[] = [];
  private stopped = false;

  constructor(private readonly database: Database) {
    this.deleteFrom('jobs', `failed_at < ${RETENTION_START}`);
  }

  deleteFrom(table: string, condition: string): void {
    this.repeat(
      `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE ${condition} LIMIT ${PRUNE_BATCH}) RETURNING 1`,
    );
  }

  /** For a statement that prunes one batch. It is repeated until it returns no row. */
  repeat(statement: string): void {
    this.statements.push(statement);
  }

  async prune(): Promise<void> {
    for (const statement of this.statements) {
      while (!this.stopped && (await this.database.write((db) => db.first(statement))));
    }
  }

  onApplicationBootstrap(): void {
    this.task.soon(FIRST_RUN_MS);
  }

  beforeApplicationShutdown(): Promise<void> {
    this.stopped = true;
    return this.task.stop();
  }
}
