import { Injectable } from '@nestjs/common';
import { Executor, type Actor } from '../../../core/index.js';
import { Database } from '../../../platform/index.js';
import { lapsedRuns } from '../runs/runs.repository.js';
import { inAbsenceOf } from '../stored-actor.js';
import { WorkerService } from './worker.service.js';

@Injectable()
export class Lapses {
  constructor(
    private readonly database: Database,
    private readonly executor: Executor,
    private readonly worker: WorkerService,
  ) {}

  /** Ends the runs whose lease has run out: in the actor's workspace, or without an actor in all. */
  async catchUp(actor?: Actor): Promise<void> {
    const lapsed = await this.database.autocommit((db) => lapsedRuns(db, actor?.workspace.id));
    for (const { id, holder } of lapsed) {
      const absent = await this.database.autocommit((db) => inAbsenceOf(db, holder));
      await this.executor.writeAs(absent, 'lapseRun', (context) => this.worker.lapse(context, id));
    }
  }
}
