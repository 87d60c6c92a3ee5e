import { AsyncLocalStorage } from 'node:async_hooks';
import { Logger } from '@nestjs/common';
import { Refusal } from '../core/index.js';

/** Tells a task's statements from a request's, for whoever counts or traces them. */
export const backgroundTaskName = new AsyncLocalStorage<string>();

/** Work that runs on request or on a timer, never twice at once, and whose failure is logged instead of thrown. */
export class BackgroundTask {
  private readonly logger: Logger;
  private timer?: NodeJS.Timeout;
  private dueAt = Infinity;
  private running: Promise<void> = Promise.resolve();
  private queued = false;
  private stopped = false;

  constructor(
    private readonly name: string,
    private readonly work: () => Promise<unknown>,
    private readonly everyMs: number,
  ) {
    this.logger = new Logger(name);
  }

  /** Runs within the delay, and from then on at the interval. Requests made meanwhile share the one run. */
  soon(delayMs = 0): void {
    if (this.stopped || Date.now() + delayMs >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = Date.now() + delayMs;
    this.timer = setTimeout(() => this.enqueue(), delayMs).unref();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private enqueue(): void {
    this.dueAt = Infinity;
    if (this.queued) return;
    this.queued = true;
    this.running = this.running.then(() => backgroundTaskName.run(this.name, () => this.run()));
  }

  private async run(): Promise<void> {
    this.queued = false;
    if (this.stopped) return;
    try {
      await this.work();
    } catch (error) {
      // Where the database being away is a fault, it has said so itself.
      const isAway = error instanceof Refusal && error.code === 'unavailable';
      this.logger[isAway ? 'debug' : 'error']((error as Error).message);
    }
    this.soon(this.everyMs);
  }
}
