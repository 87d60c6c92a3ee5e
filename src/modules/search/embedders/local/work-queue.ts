import type { EmbedOptions } from '../embedder.js';

type Task = () => Promise<void>;

/** Runs one piece of work at a time, the urgent ones first. */
export class WorkQueue {
  private readonly urgent: Task[] = [];
  private readonly background: Task[] = [];
  private isBusy = false;

  /** An abort rejects at once. Work that has begun still finishes before the next begins. */
  run<T>(work: () => Promise<T>, { signal, urgent }: EmbedOptions): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const giveUp = (): void => reject(signal?.reason);
      signal?.addEventListener('abort', giveUp);
      (urgent ? this.urgent : this.background).push(async () => {
        if (!signal?.aborted) await work().then(resolve, reject);
        signal?.removeEventListener('abort', giveUp);
      });
      if (!this.isBusy) void this.runAll();
    });
  }

  private async runAll(): Promise<void> {
    this.isBusy = true;
    for (let task = this.next(); task; task = this.next()) await task();
    this.isBusy = false;
  }

  private next(): Task | undefined {
    return this.urgent.shift() ?? this.background.shift();
  }
}
