import { setMaxListeners } from 'node:events';
import { Logger } from '@nestjs/common';
import { BackgroundTask, backgroundTaskName } from '../background-task.js';
import { MAX_ATTEMPTS, secondsBeforeRetry } from './back-off.js';
import { LEASE_SECONDS, type HeldJob, type JobsRepository } from './jobs.repository.js';
import { TryAgain, type JobHandler, type Ticket } from './job.js';
import { Places } from './places.js';

const RENEW_EVERY_MS = (LEASE_SECONDS * 1000) / 3;
/** How long running jobs have to finish once the server is told to stop. */
const GRACE_MS = 3000;

/** Runs one handler's jobs in this process. */
export class JobWorker {
  readonly name: string;
  readonly places: Places;
  private readonly logger: Logger;
  private readonly running = new Map<number, Promise<void>>();
  private readonly interruption = new AbortController();
  private stopped = false;

  constructor(
    private readonly handler: JobHandler<unknown>,
    private readonly rows: JobsRepository,
    private readonly onFree: () => void,
  ) {
    this.name = handler.name;
    this.places = new Places(handler);
    this.logger = new Logger(handler.name);
    // Every running job may listen, which Node would take for a leak.
    setMaxListeners(Infinity, this.interruption.signal);
  }

  /** Never rejects. A ticket that it has no room for is dropped: the job stays due, and gets another. */
  async take(ticket: Ticket): Promise<void> {
    if (this.stopped || !this.places.take(ticket)) return;
    const work = backgroundTaskName
      .run(this.name, () => this.claimAndRun(ticket))
      .then(this.onFree, (error: Error) => this.logger.error(error.message))
      .finally(() => {
        this.running.delete(ticket.id);
        this.places.release(ticket);
      });
    this.running.set(ticket.id, work);
    await work;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    const deadline = setTimeout(() => this.interruption.abort(), GRACE_MS);
    await Promise.all(this.running.values());
    clearTimeout(deadline);
  }

  private async claimAndRun(ticket: Ticket): Promise<void> {
    const job = await this.rows.claim(ticket);
    if (!job) return;
    const renewal = new BackgroundTask(this.name, () => this.rows.renew(job), RENEW_EVERY_MS);
    renewal.soon(RENEW_EVERY_MS);
    try {
      await this.handler.run(job.payload, { isLast: isLast(job), signal: this.interruption.signal });
      await this.rows.complete(job);
    } catch (error) {
      await (this.interruption.signal.aborted ? this.rows.handBack(job) : this.fail(job, error));
    } finally {
      await renewal.stop();
    }
  }

  private async fail(job: HeldJob, error: unknown): Promise<void> {
    const reason = error instanceof Error ? error.message : String(error);
    const report = `Job ${job.id} failed in attempt ${job.attempts} of ${MAX_ATTEMPTS}: ${reason}`;
    if (isLast(job)) this.logger.error(report);
    else this.logger[error instanceof TryAgain ? 'debug' : 'warn'](report);
    await this.rows.fail(job, reason, isLast(job) ? null : secondsBeforeRetry(job.attempts));
  }
}

function isLast({ attempts }: HeldJob): boolean {
  return attempts >= MAX_ATTEMPTS;
}
