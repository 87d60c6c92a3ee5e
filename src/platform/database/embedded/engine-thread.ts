import { Worker } from 'node:worker_threads';

export interface Start {
  directory: string;
  /** Whether the folder is a copy that will be thrown away, and so needs no fsync. */
  isThrowaway: boolean;
  compiled?: object;
}
export type Request = Uint8Array | 'close';
export type Report = Uint8Array | { part: Uint8Array } | { compiled: object } | { failure: string };
type OnAnswer = (bytes: Uint8Array, isLast: boolean) => void;

/** PostgreSQL's WebAssembly, as the first thread compiled it. Later threads share its machine code. */
let compiled: object | undefined;

/** One life of PGlite, on a thread of its own. */
export class EngineThread {
  /** Resolves with the cause once the thread has gone, however that came about. */
  readonly ended: Promise<Error>;
  /** Grows with each request and each answer. */
  progress = 0;
  private readonly worker: Worker;
  private readonly awaited: OnAnswer[] = [];
  private failure?: Error;

  private constructor(start: Start, onReady: () => void) {
    this.worker = new Worker(new URL('./worker.js', import.meta.url), { workerData: start });
    this.worker.on('error', (error) => (this.failure ??= error));
    this.worker.on('message', (report: Report) => {
      if ('failure' in report) return void (this.failure ??= new Error(report.failure));
      if ('part' in report) return this.awaited[0]!(report.part, false);
      // An idle engine must not keep alive a process whose start has failed.
      if (this.awaited.length <= 1) this.worker.unref();
      if (!('compiled' in report)) return this.receive(report);
      compiled = report.compiled;
      onReady();
    });
    this.ended = new Promise((resolve) =>
      this.worker.once('exit', (code) => resolve(this.failure ?? new Error(`its thread ended with code ${code}`))),
    );
  }

  static start(directory: string, { isThrowaway = false } = {}): Promise<EngineThread> {
    return new Promise((resolve, reject) => {
      const thread: EngineThread = new EngineThread({ directory, isThrowaway, compiled }, () => resolve(thread));
      void thread.ended.then(reject);
    });
  }

  get isWorking(): boolean {
    return this.awaited.length > 0;
  }

  /** If the thread ends first, no answer comes: see `ended`. */
  ask(request: Uint8Array, onAnswer: OnAnswer): void {
    this.progress++;
    this.awaited.push(onAnswer);
    this.send(request);
  }

  /** Lets PostgreSQL write its checkpoint, so that the next start has nothing to replay. */
  async close(): Promise<void> {
    // A place in the queue, so that an earlier request's answer does not let the process end before the thread.
    this.awaited.push(() => {});
    this.send('close');
    await this.ended;
  }

  /** Ends it as a crash would, even in mid-statement. */
  async kill(cause?: Error): Promise<void> {
    this.failure ??= cause;
    await this.worker.terminate();
  }

  private send(request: Request): void {
    this.worker.ref();
    this.worker.postMessage(request);
  }

  private receive(answer: Uint8Array): void {
    this.progress++;
    this.awaited.shift()!(answer, true);
  }
}
