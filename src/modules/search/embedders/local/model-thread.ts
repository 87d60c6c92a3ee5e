import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { EmbedOptions } from '../embedder.js';
import { codeInBrackets } from '../error-code.js';
import { WorkQueue } from './work-queue.js';
import type { WorkerAnswer } from './worker.js';

/** The thread works, but the model failed. The cause is for the log: it may hold a path. */
export class ModelError extends Error {}

/** The worker thread that holds the model. */
export class ModelThread {
  private readonly worker: Worker;
  private readonly queue = new WorkQueue();
  private readonly life = new AbortController();

  constructor(folder: string) {
    // The process's own flags may be ones that a worker refuses.
    this.worker = new Worker(new URL('./worker.js', import.meta.url), { workerData: folder, execArgv: [] });
    const end = (cause: unknown): void =>
      this.life.abort(new Error(`the model's thread ended${codeInBrackets(Object(cause))}`, { cause }));
    this.worker.on('error', end).on('exit', end);
  }

  loaded(): Promise<void> {
    return this.nextAnswer('the model could not be loaded from its files');
  }

  /** Rejects with the reason when the thread ends. */
  async ended(): Promise<never> {
    if (!this.life.signal.aborted) await once(this.life.signal, 'abort');
    throw this.life.signal.reason;
  }

  embed(text: string, options: EmbedOptions): Promise<Float32Array> {
    return this.queue.run(() => {
      this.worker.postMessage(text, []);
      return this.nextAnswer('the model failed on a text');
    }, options);
  }

  stop(): void {
    this.life.abort(new Error('the server is stopping'));
    void this.worker.terminate();
  }

  private async nextAnswer<T>(failureClause: string): Promise<T> {
    const { signal } = this.life;
    const messages = await once(this.worker, 'message', { signal }).catch(() => this.ended());
    const answer = messages[0] as WorkerAnswer;
    if ('failure' in answer) throw new ModelError(failureClause, { cause: answer.failure });
    return answer.value as T;
  }
}
