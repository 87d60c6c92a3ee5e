import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import type { Actor } from '../../../core/index.js';
import { BackgroundTask } from '../../../platform/index.js';
import { Lapses } from './lapses.js';
import { WorkWatcher } from './work-watcher.js';

/** Calls do not wait for this timer. It is for when nobody calls, so that people still hear of a dead run. */
const SWEEP_MS = 15_000;

@Injectable()
export class LeaseKeeper implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly sweep = new BackgroundTask(LeaseKeeper.name, () => this.catchUp(), SWEEP_MS);

  constructor(
    private readonly lapses: Lapses,
    private readonly watcher: WorkWatcher,
  ) {}

  onApplicationBootstrap(): void {
    this.sweep.soon(SWEEP_MS);
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.sweep.stop();
  }

  /** Ends lapsed runs and makes the moves that are due: in the actor's workspace, or without an actor in all. */
  async catchUp(actor?: Actor): Promise<void> {
    await this.lapses.catchUp(actor);
    await this.watcher.catchUp(actor);
  }
}
