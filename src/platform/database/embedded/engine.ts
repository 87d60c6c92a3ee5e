import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { Refusal } from '../../../core/index.js';
import { isDiskFull } from '../../disk.js';
import { boot, clusterIn, type Booted } from './boot.js';
import { DiskRoom } from './disk-room.js';
import { EngineSocket } from './engine-socket.js';
import { EngineThread } from './engine-thread.js';

const RESTART_ATTEMPTS = 5;
const RESTART_PAUSE_MS = 1000;
const WATCH_INTERVAL_SECONDS = 10;
/** PGlite ignores `statement_timeout` and `idle_in_transaction_session_timeout`, so these stand in for them. */
const STATEMENT_SECONDS = 300;
const IDLE_TRANSACTION_SECONDS = 30;

export const DISK_FULL =
  "The disk that holds the server's data is full. Whoever runs it must free some room; it then carries on by itself.";
const RESTARTING = 'The embedded database failed, and is starting again. The server has logged why; try again shortly.';

/** The embedded PostgreSQL of a data folder. After a failure it starts again from its log, as after a crash. */
export class Engine {
  readonly disk: DiskRoom;
  /** Called if it cannot be started again. */
  onLost = (): void => {};
  private readonly logger = new Logger('Database');
  private thread?: EngineThread;
  /** Calls wait for an attempt that is under way, and are refused between attempts. */
  private attempt?: Promise<void>;
  private socket?: EngineSocket;
  private watchdog?: NodeJS.Timeout;
  private isClosed = false;

  private constructor(
    readonly dataDirectory: string,
    private readonly booted: Booted,
  ) {
    this.disk = new DiskRoom(dataDirectory);
    this.adopt(booted.thread);
  }

  static async open(dataDirectory: string): Promise<Engine> {
    return new Engine(dataDirectory, await boot(dataDirectory));
  }

  /** What keeps it from serving, if anything. Being busy does not. */
  get trouble(): Refusal | undefined {
    if (this.disk.isFull) return new Refusal('unavailable', DISK_FULL);
    return this.thread ? undefined : new Refusal('unavailable', RESTARTING);
  }

  newSocket(): EngineSocket {
    return (this.socket = new EngineSocket(() => this.running()));
  }

  /** From now on, ends whatever holds the one connection without making progress, since calls wait for it without limit. */
  watch(): void {
    let [progress, seconds] = [-1, 0];
    // It counts turns and not the clock, which goes on while a laptop sleeps.
    this.watchdog = setInterval(() => {
      const { thread, socket } = this;
      seconds = thread?.progress === progress ? seconds + WATCH_INTERVAL_SECONDS : 0;
      progress = thread?.progress ?? -1;
      if (thread?.isWorking) {
        if (seconds >= STATEMENT_SECONDS) void thread.kill(new Error(`a statement ran for ${seconds} seconds`));
      } else if (socket?.isInTransaction && seconds >= IDLE_TRANSACTION_SECONDS) {
        socket.destroy(new Error(`a transaction stood idle for ${seconds} seconds`));
      }
    }, WATCH_INTERVAL_SECONDS * 1000).unref();
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.watchdog);
    await this.attempt;
    await this.thread?.close();
    this.disk.stop();
    this.booted.unlock();
  }

  private async running(): Promise<EngineThread> {
    await this.attempt;
    if (!this.thread) throw this.trouble;
    return this.thread;
  }

  private adopt(thread: EngineThread): void {
    this.thread = thread;
    void thread.ended.then((cause) => this.recoverFrom(cause));
  }

  /** A full disk is waited out for as long as it takes. Anything else gets a few attempts. */
  private async recoverFrom(cause: Error): Promise<void> {
    this.thread = undefined;
    if (this.isClosed) return;
    this.note('stopped', cause);
    let failures = 0;
    while (!this.isClosed) {
      if (!this.disk.isFull) {
        await (this.attempt = this.restart());
        if (this.thread) return this.logger.warn('The embedded database is running again.');
        if (!this.disk.isFull && ++failures === RESTART_ATTEMPTS) return this.giveUp();
      }
      await sleep(RESTART_PAUSE_MS, undefined, { ref: false });
    }
  }

  private restart(): Promise<void> {
    return EngineThread.start(clusterIn(this.dataDirectory)).then(
      (thread) => this.adopt(thread),
      (error: Error) => this.note('did not start', error),
    );
  }

  private giveUp(): void {
    this.logger.error('The embedded database cannot be started again, so the server is stopping.');
    this.onLost();
  }

  private note(what: string, cause: Error): void {
    this.logger.error(`The embedded database ${what}: ${cause.message}`);
    if (isDiskFull(cause)) this.disk.noteFull();
  }
}
