import { setTimeout as sleep } from 'node:timers/promises';
import { Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Embedder, type EmbedOptions } from '../embedder.js';
import { modelFiles, type ModelChoice, type ModelFiles } from './model-files.js';
import { ModelError, ModelThread } from './model-thread.js';

const LOADING = 'the model is still loading';
const LONGEST_WAIT_MS = 60 * 60_000;
const TIMING = { firstWaitMs: 30_000, stallMs: 60_000, urgentTimeoutMs: 5000 };

/** A sentence model in a worker thread. Fetching and loading it go on in the background until they succeed. */
export class LocalEmbedder extends Embedder implements OnApplicationBootstrap, OnModuleDestroy {
  readonly model: string;
  private readonly logger = new Logger('Embeddings');
  private readonly stopping = new AbortController();
  private readonly timing: typeof TIMING;
  private readonly files: ModelFiles;
  private thread?: ModelThread;
  private notReadyReason?: string = LOADING;

  constructor(choice: ModelChoice, timing: Partial<typeof TIMING> = {}) {
    super();
    this.timing = { ...TIMING, ...timing };
    this.files = modelFiles(choice, this.timing.stallMs);
    this.model = this.files.name;
  }

  onApplicationBootstrap(): void {
    void this.keepRunning();
  }

  /** This shutdown hook runs first, so the later ones, which wait for jobs and calls, never wait for the model. */
  onModuleDestroy(): void {
    this.stopping.abort();
    this.thread?.stop();
  }

  whyNotReady(): string | undefined {
    return this.stopping.signal.aborted ? 'the server is stopping' : this.notReadyReason;
  }

  async embed(texts: readonly string[], { signal, urgent }: EmbedOptions = {}): Promise<Float32Array[]> {
    const { thread } = this;
    if (!thread || this.whyNotReady()) throw new Error(this.whyNotReady());
    const deadline = urgent ? AbortSignal.timeout(this.timing.urgentTimeoutMs) : undefined;
    const options = { urgent, signal: AbortSignal.any([signal, deadline].filter((each) => each !== undefined)) };
    const vectors: Float32Array[] = [];
    try {
      for (const text of texts) vectors.push(await thread.embed(text, options));
    } catch (error) {
      throw deadline?.aborted ? new Error('the model is too busy to answer in time') : error;
    }
    return vectors;
  }

  private async keepRunning(): Promise<void> {
    const { signal } = this.stopping;
    let waitMs = this.timing.firstWaitMs;
    while (!signal.aborted) {
      await this.run(signal).catch((error: Error) => signal.aborted || this.noteFailure(error));
      // It rejects only on a stop, which ends the loop.
      await sleep(waitMs, undefined, { signal, ref: false }).catch(() => undefined);
      waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS);
    }
  }

  /** Loads the model, and rejects when it stops working. */
  private async run(signal: AbortSignal): Promise<never> {
    await this.files.provide(signal, (clause) => (this.notReadyReason = clause));
    signal.throwIfAborted();
    this.notReadyReason = LOADING;
    const thread = (this.thread = new ModelThread(this.files.folder));
    await thread.loaded().catch(async (error) => {
      thread.stop();
      if (error instanceof ModelError) await this.files.discard().catch((failure) => this.logger.warn(String(failure)));
      throw error;
    });
    this.notReadyReason = undefined;
    this.logger.log(`${this.model} is ready.`);
    return thread.ended();
  }

  private noteFailure({ message, cause }: Error): void {
    this.notReadyReason = `${message}; it will be tried again`;
    this.logger.warn(`Search ranks by keyword alone: ${this.notReadyReason}.${cause ? ` ${String(cause)}` : ''}`);
  }
}
