import { Injectable } from '@nestjs/common';
import { groupBy, inChunks, type Db, type DomainEvent } from '../../core/index.js';
import { JobsRepository } from './jobs.repository.js';
import { JobRunner } from './job-runner.js';
import type { Enqueue, EventHandler, JobHandler } from './job.js';

const EVENTS_IN_A_JOB = 100;
/** Most transactions have committed by then. The runner's polling finds the jobs of the others. */
const COMMIT_MS = 20;

/** Where modules register background work. Call it from a constructor or `onModuleInit`. */
@Injectable()
export class Jobs {
  private readonly eventHandlers: EventHandler[] = [];

  constructor(
    private readonly rows: JobsRepository,
    private readonly runner: JobRunner,
  ) {}

  /** Returns the way to enqueue the handler's jobs. Payloads must be plain JSON. */
  define<Payload>(handler: JobHandler<Payload>): Enqueue<Payload> {
    this.runner.add(handler);
    return async (db, payloads, lane) => {
      if (payloads.length === 0) return;
      await this.rows.add(db, handler.name, payloads, lane);
      this.runner.wake(COMMIT_MS);
    };
  }

  /** The handler gets every event that it wants from now on, a batch of one workspace's in each job. */
  onEvents(handler: EventHandler): void {
    this.runner.add(handler);
    this.eventHandlers.push(handler);
  }

  /**
   * For the transaction that numbers events, so that each event makes its jobs exactly once. Says whether it made any;
   * if so, call `wake` after the commit.
   */
  async dispatch(db: Db, events: DomainEvent[]): Promise<boolean> {
    let madeJobs = false;
    for (const handler of this.eventHandlers) {
      const wanted = await wantedBy(handler, db, events);
      for (const [workspaceId, theirs] of groupBy(wanted, (event) => event.workspaceId)) {
        await this.rows.add(db, handler.name, inChunks(theirs, EVENTS_IN_A_JOB), { workspaceId });
        madeJobs = true;
      }
    }
    return madeJobs;
  }

  wake(): void {
    this.runner.wake();
  }
}

async function wantedBy(handler: EventHandler, db: Db, events: DomainEvent[]): Promise<DomainEvent[]> {
  const ofItsTypes = events.filter(({ type }) => handler.types?.includes(type) ?? true);
  return handler.select && ofItsTypes.length > 0 ? handler.select(db, ofItsTypes) : ofItsTypes;
}
