import type { Db } from '../../../core/index.js';
import { BackgroundTask } from '../../background-task.js';

export const WRITES_BETWEEN_VACUUMS = 1000;
const INTERVAL_MS = 60 * 60 * 1000;
const FIRST_RUN_MS = 60 * 1000;

/** PGlite runs no autovacuum: without this, dead rows pile up and the planner works from stale statistics. */
export class VacuumSchedule {
  private readonly task = new BackgroundTask('Vacuum', () => this.vacuum(), INTERVAL_MS);
  private writes = 0;

  constructor(private readonly autocommit: <T>(work: (db: Db) => Promise<T>) => Promise<T>) {
    this.task.soon(FIRST_RUN_MS);
  }

  noteWrite(): void {
    if (++this.writes % WRITES_BETWEEN_VACUUMS === 0) this.task.soon();
  }

  runSoon(): void {
    this.task.soon();
  }

  stop(): Promise<void> {
    return this.task.stop();
  }

  /** One table at a time, so that waiting calls get the only connection in between. */
  private async vacuum(): Promise<void> {
    const tables = await this.autocommit((db) =>
      db.rows<{ name: string }>(`SELECT quote_ident(tablename) AS name FROM pg_tables WHERE schemaname = 'public'`),
    );
    for (const { name } of tables) await this.autocommit((db) => db.rows(`VACUUM ANALYZE ${name}`));
    // Nor is there a checkpointer, and the log since the last checkpoint is what a start after a crash must replay.
    await this.autocommit((db) => db.rows('CHECKPOINT'));
  }
}
