import { MigrationExecutor, type DataSource } from 'typeorm';
import { StartupError } from '../startup-error.js';
import { Transaction } from './transaction.js';

/** Applies what is pending in one transaction, so that a failure leaves the store as the last version had it. */
export async function migrate(source: DataSource): Promise<void> {
  const runner = source.createQueryRunner();
  await runner.startTransaction();
  try {
    // Processes that start together take turns; the later ones then find nothing pending.
    await new Transaction(runner).lock('migrations');
    const executor = new MigrationExecutor(source, runner);
    await refuseNewerStore(executor, source);
    await executor.executePendingMigrations();
    await runner.commitTransaction();
  } catch (error) {
    await runner.rollbackTransaction();
    if (error instanceof StartupError) throw error;
    throw new StartupError(`The database could not be migrated, and is unchanged: ${(error as Error).message}.`);
  } finally {
    await runner.release();
  }
}

async function refuseNewerStore(executor: MigrationExecutor, source: DataSource): Promise<void> {
  const known = new Set(source.migrations.map((migration) => migration.name));
  const unknown = (await executor.getExecutedMigrations()).find(({ name }) => !known.has(name));
  if (!unknown) return;
  throw new StartupError(`The database was written by a newer Throughline (${unknown.name}). Upgrade to open it.`);
}
