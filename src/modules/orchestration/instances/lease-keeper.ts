import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { Executor, type Actor } from '../../../core/index.js';
import { BackgroundTask, Database } from '../../../platform/index.js';
import { lapsedRuns } from '../runs/runs.repository.js';
import { inAbsenceOf } from '../stored-actor.js';
import { WaitingMerges } from './waiting-merges.js';
import { WorkerService } from './worker.service.js';

/** Calls do not wait for this timer. It is for when nobody calls, so that people still hear of a dead run. */
const SWEEP_MS = 15_000;

@Injectable()
export class LeaseKeeper implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly sweep = new BackgroundTask(LeaseKeeper.name, () => this.catchUp(), SWEEP_MS);

  constructor(
    private readonly database: Database,
    private readonly executor: Executor,
    private readonly worker: WorkerService,
    private readonly merges: WaitingMerges,
  ) {}

  onApplicationBootstrap(): void {
    this.sweep.soon(SWEEP_MS);
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.sweep.stop();
  }

  /** Ends lapsed runs and makes the merges that are due: in the actor's workspace, or without an actor in all. */
  async catchUp(actor?: Actor): Promise<void> {
    const lapsed = await this.database.autocommit((db) => lapsedRuns(db, actor?.workspace.id));
    for (const { id, holder } of lapsed) {
      const absent = await this.database.autocommit((db) => inAbsenceOf(db, holder));
      await this.executor.writeAs(absent, 'lapseRun', (context) => this.worker.lapse(context, id));
    }
    await this.merges.catchUp(actor?.workspace.id);
  }
}
