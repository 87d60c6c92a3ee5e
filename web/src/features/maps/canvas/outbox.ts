import type { Board } from './model';

export interface Write {
  /** The map as it will be. It may be given a map that has the write already. */
  foresee?(board: Board): Board;
  send(isRetry: boolean): Promise<unknown>;
  /** What was typed. If such a write fails, it and those behind it wait for the person's word. */
  typed?: string;
}

export interface OutboxState {
  writes: Write[];
  stuck?: { write: Write; reason: string };
}

/** Sends writes one at a time, in order, and holds each until the map has been read back with it. */
export class Outbox {
  private state: OutboxState = { writes: [] };
  private readonly sent = new WeakSet<Write>();
  private readonly failed = new WeakSet<Write>();
  private readonly listeners = new Set<() => void>();
  private isSending = false;

  constructor(
    private readonly readBack: () => Promise<unknown>,
    private readonly report: (error: Error) => void,
  ) {}

  readonly snapshot = (): OutboxState => this.state;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  add(write: Write): void {
    this.set({ writes: [...this.state.writes, write] });
    void this.drain();
  }

  retry(): void {
    this.set({ stuck: undefined });
    void this.drain();
  }

  discard(): void {
    this.forget((write) => write === this.state.stuck?.write);
    this.retry();
  }

  private async drain(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    for (let write; !this.state.stuck && (write = this.state.writes.find((each) => !this.sent.has(each)));) {
      await this.send(write);
    }
    this.isSending = false;
    const done = new Set(this.state.writes.filter((write) => this.sent.has(write)));
    await this.readBack();
    this.forget((write) => done.has(write));
  }

  private async send(write: Write): Promise<void> {
    try {
      await write.send(this.failed.has(write));
      this.sent.add(write);
      this.set({ writes: [...this.state.writes] });
    } catch (error) {
      this.failed.add(write);
      if (write.typed) return this.set({ stuck: { write, reason: (error as Error).message } });
      this.forget((each) => each === write);
      this.report(error as Error);
    }
  }

  private forget(isOver: (write: Write) => boolean): void {
    if (this.state.writes.some(isOver)) this.set({ writes: this.state.writes.filter((write) => !isOver(write)) });
  }

  private set(change: Partial<OutboxState>): void {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }
}
