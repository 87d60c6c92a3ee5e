// Imported only when REDIS_URL is set, so that other processes do not load Bull.
import { BullModule, InjectQueue } from '@nestjs/bull';
import { Injectable, Logger, Module, type BeforeApplicationShutdown, type DynamicModule } from '@nestjs/common';
import type { Queue, QueueOptions } from 'bull';
import type { RedisOptions } from 'ioredis';
import { firstValueFrom, from, timeout } from 'rxjs';
import { Database } from '../database/database.js';
import { JobCarrier, type Ticket } from './job.js';
import { JobsRepository } from './jobs.repository.js';

const QUEUE = 'jobs';
const ADD_TIMEOUT_MS = 1000;
/** After a time-out, Redis is left alone for this long, so that each sweep does not wait for it again. */
const REST_MS = 5000;
const RECONNECT_MS = 1000;
const HANG_UP_MS = 200;

const CONNECTION: RedisOptions = {
  retryStrategy: () => RECONNECT_MS,
  disconnectTimeout: 0,
  // If a connection closes during a handshake command, ioredis 5 reports it ready. It then neither reconnects nor ends.
  disableClientInfo: true,
  // Bull subscribes only for delayed jobs, which are not used, and a failed resubscription is an unhandled rejection.
  autoResubscribe: false,
};

/** Carries tickets through Redis. Payloads and retries stay in the database, so losing Redis loses nothing. */
@Injectable()
class BullCarrier implements JobCarrier, BeforeApplicationShutdown {
  private readonly logger = new Logger(BullCarrier.name);
  private restsUntil = 0;
  private isReportedDown = false;

  constructor(@InjectQueue(QUEUE) private readonly queue: Queue<Ticket>) {}

  open(concurrency: number, receive: (ticket: Ticket) => Promise<void>): void {
    // Bull's name for its connection would be a handshake command: see CONNECTION.
    this.queue.setWorkerName = async () => {};
    this.queue.on('error', (error) => this.reportDown(error));
    this.queue.process(concurrency, ({ data }) => receive(data)).catch((error: Error) => this.reportDown(error));
  }

  async carry(tickets: readonly Ticket[]): Promise<boolean> {
    if (this.queue.client.status !== 'ready' || Date.now() < this.restsUntil) return false;
    // Every process offers what it finds due; Bull keeps one job for each id.
    const jobs = tickets.map((ticket) => ({ data: ticket, opts: { jobId: `${ticket.id}-${ticket.attempts}` } }));
    try {
      await firstValueFrom(from(this.queue.addBulk(jobs)).pipe(timeout(ADD_TIMEOUT_MS)));
      this.isReportedDown = false;
      return true;
    } catch (error) {
      this.restsUntil = Date.now() + REST_MS;
      this.reportDown(error as Error);
      return false;
    }
  }

  /** Bull reconnects as it closes, and would wait for ever on a silent Redis. The runner waits for running jobs. */
  async beforeApplicationShutdown(): Promise<void> {
    this.isReportedDown = true;
    const hangingUp = setInterval(() => this.queue.clients.forEach((client) => client.disconnect()), HANG_UP_MS);
    await this.queue.close(true).finally(() => clearInterval(hangingUp));
  }

  private reportDown({ message, code }: NodeJS.ErrnoException): void {
    if (this.isReportedDown) return;
    this.isReportedDown = true;
    this.logger.warn(`Redis is not answering (${message || code}). Until it does, jobs run in this process.`);
  }
}

async function queueOptions(url: string, database: Database): Promise<QueueOptions & { url: string }> {
  const id = await new JobsRepository(database).queueId();
  return {
    url,
    // The braces are a hash tag. Bull's scripts use several keys, which Redis in cluster mode wants in one slot.
    prefix: `throughline:{${id}}`,
    // Bull reads the rest of the URL, but not its scheme.
    redis: { ...CONNECTION, tls: url.startsWith('rediss:') ? {} : undefined },
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  };
}

@Module({ providers: [{ provide: JobCarrier, useClass: BullCarrier }], exports: [JobCarrier] })
export class BullCarrierModule {
  static register(url: string): DynamicModule {
    const useFactory = (database: Database): Promise<QueueOptions> => queueOptions(url, database);
    return {
      module: BullCarrierModule,
      imports: [BullModule.registerQueueAsync({ name: QUEUE, inject: [Database], useFactory })],
    };
  }
}
