import { Logger, type OnApplicationShutdown } from '@nestjs/common';
import { QueryFailedError, type QueryRunner } from 'typeorm';
import { Refusal, Transactions, type Db, type Shape } from '../../core/index.js';
import { BackupFolder } from '../backup/backup-folder.js';
import type { Settings } from '../config/settings.js';
import { connect, type Connection } from './connection.js';
import { withKeysKeptByStatement, type BulkEvent } from './embedded/bulk-keys.js';
import { withLongPendingLists } from './embedded/pending-lists.js';
import { DeferredIndexes } from './embedded/deferred-indexes.js';
import { DISK_FULL } from './embedded/engine.js';
import { Lulls } from './embedded/lulls.js';
import { VacuumSchedule } from './embedded/vacuum-schedule.js';
import { migrate } from './migrate.js';
import type { PreparingClient } from './preparing-client.js';
import { withFreshStatistics } from './statistics.js';
import { Transaction } from './transaction.js';

const DEADLOCK = '40P01';
const WRITE_ATTEMPTS = 3;
const NO_ROOM = '53100';
const SERVER_DISK_FULL =
  "The database server's disk is full. Nothing was written; whoever runs it must free some room.";
const CONNECTION_LOST =
  'The database went away in mid-call, and a write may have been kept. Try again shortly; an Idempotency-Key makes that safe.';

export class Database extends Transactions implements OnApplicationShutdown {
  private readonly logger = new Logger(Database.name);
  private readonly lulls = new Lulls();
  private readonly vacuum?: VacuumSchedule;
  private readonly deferred?: DeferredIndexes;

  private constructor(readonly connection: Connection) {
    super();
    if (!connection.engine) return;
    this.vacuum = new VacuumSchedule(this);
    this.deferred = new DeferredIndexes(this);
  }

  static async open(settings: Settings, entities: Shape[]): Promise<Database> {
    const connection = await connect(settings, entities);
    const database = new Database(connection);
    try {
      if (connection.engine) await new BackupFolder(database, settings.dataDirectory).takeBeforeMigration();
      await migrate(connection.source);
      // Migrations leave hundreds of files to be synced, which calls would otherwise wait for at the first checkpoint.
      if (connection.engine) await database.autocommit((db) => db.run('CHECKPOINT'));
    } catch (error) {
      await database.onApplicationShutdown();
      throw error;
    }
    connection.engine?.watch();
    database.deferred?.resume();
    return database;
  }

  read<T>(work: (db: Db) => Promise<T>): Promise<T> {
    return this.withRunner(async (runner) => {
      const client: PreparingClient = await runner.connect();
      try {
        return await Transaction.on(runner, (db) => {
          // One statement, where TypeORM's way takes two; nothing can write here, so TypeORM need not know.
          db.send('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
          return work(db);
        });
      } finally {
        // The client puts it in line at once, ahead of the connection's next user. It fails only with the connection.
        client.query('ROLLBACK').catch(() => {});
      }
    });
  }

  async write<T>(work: (db: Db) => Promise<T>): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        const result = await this.withRunner((runner) =>
          runner.manager.transaction(() => Transaction.on(runner, work)),
        );
        this.vacuum?.noteWrite();
        return result;
      } catch (error) {
        const deadlocked = error instanceof QueryFailedError && error.driverError.code === DEADLOCK;
        if (!deadlocked || attempt === WRITE_ATTEMPTS) throw error;
      }
    }
  }

  /** For single statements, which need no transaction around them. */
  autocommit<T>(work: (db: Db) => Promise<T>): Promise<T> {
    return this.withRunner((runner) => Transaction.on(runner, work));
  }

  /** For a part of a transaction that adds thousands of rows. If the work throws, roll back to before this call. */
  addingInBulk<T>(db: Db, work: () => Promise<T>): Promise<T> {
    return this.connection.engine ? withLongPendingLists(db, work) : withFreshStatistics(db, work);
  }

  /** The same, for the foreign keys of tables that get or lose thousands of rows. */
  keepingKeysInBulk<T>(db: Db, event: BulkEvent, tables: readonly string[], work: () => Promise<T>): Promise<T> {
    return this.connection.engine ? withKeysKeptByStatement(db, event, tables, work) : work();
  }

  /** For a transaction that will at least double a table. The embedded database builds its other indexes afterwards. */
  async deferIndexes(db: Db, table: string, kept: readonly string[]): Promise<void> {
    await this.deferred?.defer(db, table, kept);
  }

  /** Await it before each long step of upkeep, so that calls get the embedded database's one connection first. */
  async lull(): Promise<void> {
    if (this.connection.engine) await this.lulls.next();
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.vacuum?.stop(), this.deferred?.stop()]);
    await this.connection.close();
  }

  private async withRunner<T>(work: (runner: QueryRunner) => Promise<T>): Promise<T> {
    const runner = this.connection.source.createQueryRunner();
    this.lulls.noteBegun();
    try {
      await runner.connect().catch((error: Error) => {
        if (this.connection.engine?.trouble) throw this.connection.engine.trouble;
        this.logger.error(`No database connection: ${error.message}`);
        throw new Refusal('unavailable', 'The database is not answering. Nothing was written; try again shortly.');
      });
      return await work(runner);
    } catch (error) {
      throw error instanceof Refusal ? error : (this.outageBehind(error as Error, runner) ?? error);
    } finally {
      this.lulls.noteEnded();
      await runner.release();
    }
  }

  private outageBehind(error: Error, runner: QueryRunner): Refusal | undefined {
    const { engine } = this.connection;
    if (error instanceof QueryFailedError && error.driverError.code === NO_ROOM) {
      if (engine) engine.disk.noteFull();
      else this.logger.error(`The database server's disk is full: ${error.message}`);
      return engine?.trouble ?? new Refusal('unavailable', SERVER_DISK_FULL);
    }
    if (!runner.isReleased && !isDisconnection(error)) return undefined;
    this.logger.error(`The database connection was lost: ${error.message}`);
    return new Refusal('unavailable', engine?.disk.isFull ? `${DISK_FULL} ${CONNECTION_LOST}` : CONNECTION_LOST);
  }
}

/** PostgreSQL's classes for a broken connection, and for a server that is shutting down or starting. */
function isDisconnection(error: unknown): boolean {
  return error instanceof QueryFailedError && /^(08|57P0|ECONNRESET|EPIPE)/.test(String(error.driverError.code));
}
