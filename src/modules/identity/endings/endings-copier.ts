import { Injectable, Logger, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { BackgroundTask, Database, EndingsFile, Settings, withoutReplaced } from '../../../platform/index.js';
import { allEndings, endingsSince, horizon } from './endings.repository.js';

const INTERVAL_MS = 2000;
const LINES_BETWEEN_TIDYINGS = 1000;

/** Keeps the data folder's file of endings up with the store, whichever instance made them. */
@Injectable()
export class EndingsCopier implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly task = new BackgroundTask(EndingsCopier.name, () => this.copy(), INTERVAL_MS);
  private readonly file: EndingsFile;
  private copied?: Set<string>;
  private linesAdded = 0;
  private horizon?: number;

  constructor(
    private readonly database: Database,
    settings: Settings,
  ) {
    this.file = new EndingsFile(settings.dataDirectory);
  }

  onApplicationBootstrap(): void {
    this.task.soon();
  }

  /** By now the last call has been answered, and the database is still open. */
  async onApplicationShutdown(): Promise<void> {
    await this.task.stop();
    await this.copy().catch((error: Error) => {
      new Logger(EndingsCopier.name).warn(`${this.file.path} may lack the last seconds: ${error.message}`);
    });
  }

  private async copy(): Promise<void> {
    const [next, found] = await this.database.autocommit(async (db) => [
      await horizon(db),
      await (this.horizon ? endingsSince(db, this.horizon) : allEndings(db)),
    ]);
    const copied = this.copied && this.linesAdded < LINES_BETWEEN_TIDYINGS ? this.copied : await this.tidyFile();
    const fresh = withoutReplaced(found).filter(({ id }) => !copied.has(id));
    if (fresh.length > 0) await this.file.append(fresh);
    for (const { id } of fresh) copied.add(id);
    this.linesAdded += fresh.length;
    this.horizon = next;
  }

  /** Returns the ids that the file then has. */
  private async tidyFile(): Promise<Set<string>> {
    await this.file.dropReplaced();
    this.linesAdded = 0;
    return (this.copied = new Set((await this.file.read()).endings.map(({ id }) => id)));
  }
}
