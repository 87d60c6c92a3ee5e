import { Injectable, Optional, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { BackgroundTask } from '../background-task.js';
import { JobsRepository, PATIENCE_SECONDS } from './jobs.repository.js';
import { JobWorker } from './job-worker.js';
import { JobCarrier, type JobHandler, type Ticket } from './job.js';
import { STARTS_AT_ONCE } from './places.js';

/** Finds retries that have come due, and jobs whose wake-up came before their commit. */
const POLL_MS = 1000;
/** A sweep starts only some of what is due, so one that started its fill is soon followed by another. */
const AGAIN_MS = 50;

/** Finds the jobs that are due and gets them to a worker: through the carrier if one answers, otherwise directly. */
@Injectable()
export class JobRunner implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly workers = new Map<string, JobWorker>();
  private readonly sweeping = new BackgroundTask(JobRunner.name, () => this.sweep(), POLL_MS);

  constructor(
    private readonly rows: JobsRepository,
    @Optional() private readonly carrier?: JobCarrier,
  ) {}

  add(handler: JobHandler<unknown>): void {
    if (this.workers.has(handler.name)) throw new Error(`Two job handlers are named ${handler.name}`);
    this.workers.set(handler.name, new JobWorker(handler, this.rows, () => this.wake()));
  }

  wake(delayMs = 0): void {
    this.sweeping.soon(delayMs);
  }

  onApplicationBootstrap(): void {
    const places = [...this.workers.values()].reduce((sum, worker) => sum + worker.places.inAll, 0);
    this.carrier?.open(places, (ticket) => this.receive(ticket));
    this.wake();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([this.sweeping, ...this.workers.values()].map((part) => part.stop()));
  }

  private async sweep(): Promise<void> {
    const free = [...this.workers.values()].filter((worker) => !worker.places.areFull);
    const found = await this.rows.due(free.map(({ name, places }) => ({ name, amount: places.inALane })));
    const due = free.flatMap(({ name, places }) => places.choose(found.filter((job) => job.handler === name)));
    if (due.length >= STARTS_AT_ONCE) this.wake(AGAIN_MS);
    const fresh = due.filter((job) => job.secondsOverdue < PATIENCE_SECONDS);
    const carried = fresh.length > 0 && (await this.carrier?.carry(fresh)) ? fresh : [];
    for (const job of due) if (!carried.includes(job)) void this.receive(job);
  }

  private async receive(ticket: Ticket): Promise<void> {
    await this.workers.get(ticket.handler)?.take(ticket);
  }
}
