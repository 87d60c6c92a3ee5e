import { Refusal } from './refusal.js';
import { Quota } from './shares.js';

const FOR_ONE_KEY = 100;
const TOO_MANY = `This key has ${FOR_ONE_KEY} waits, imports and delegated turns open, which is the limit. Let one end first.`;

/** The long operations in progress, so that a stopping server can end them instead of waiting them out. */
export class LongRuns {
  private readonly running = new Map<AbortController, Promise<unknown>>();
  private readonly quota = new Quota(FOR_ONE_KEY, () => new Refusal('rate_limited', TOO_MANY));
  private stopping = false;

  /** Gives the work a signal that aborts when the caller has gone or the server is stopping. */
  async run<T>(
    keyId: string,
    callerGone: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const giveBack = this.quota.take(keyId);
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    if (this.stopping || callerGone?.aborted) abort();
    callerGone?.addEventListener('abort', abort);
    const result = work(controller.signal);
    this.running.set(controller, result);
    try {
      return await result;
    } finally {
      giveBack();
      this.running.delete(controller);
      callerGone?.removeEventListener('abort', abort);
    }
  }

  async stop(): Promise<void> {
    this.stopping = true;
    for (const controller of this.running.keys()) controller.abort();
    await Promise.allSettled(this.running.values());
  }
}
