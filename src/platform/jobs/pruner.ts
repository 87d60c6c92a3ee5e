import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { BackgroundTask } from '../background-task.js';
import { Database } from '../database/database.js';
import { PRUNE_FAILED_JOBS } from './jobs.repository.js';
import { pruneBatch, pruning } from './pruning.repository.js';

const FIRST_RUN_MS = 60 * 1000;
const INTERVAL_MS = 60 * 60 * 1000;

/** Deletes old rows, every hour. */
@Injectable()
export class Pruner implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly task = new BackgroundTask(Pruner.name, () => this.prune(), INTERVAL_MS);
  private readonly statements: string[] = [];
  private stopped = false;

  constructor(private readonly database: Database) {
    this.repeat(PRUNE_FAILED_JOBS);
  }

  deleteFrom(table: string, condition: string): void {
    this.repeat(pruning(table, condition));
  }

  /** For a statement that prunes one batch. It is repeated until it finds no row. */
  repeat(statement: string): void {
    this.statements.push(statement);
  }

  async prune(): Promise<void> {
    for (const statement of this.statements) {
      while (!this.stopped && (await this.database.write((db) => pruneBatch(db, statement))));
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
