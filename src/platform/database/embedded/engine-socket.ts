import { Duplex } from 'node:stream';
import type { PGlite } from '@electric-sql/pglite';

/** The messages after which a client waits for an answer: Query, Sync, Flush, CopyDone and CopyFail. */
const AWAITS_ANSWER = new Set(Buffer.from('QSHcf'));
const RESET = Buffer.from('Q\0\0\0\x1dROLLBACK; DEALLOCATE ALL\0');

/**
 * Lets the ordinary `pg` client talk to PGlite as though over a socket. PGlite is a single backend, so only one of
 * these may be open at a time; the pool's queue is what keeps transactions apart.
 */
export class EngineSocket extends Duplex {
  private unsent: Buffer[] = [];
  private greeted = false;

  constructor(private readonly engine: PGlite) {
    super({ allowHalfOpen: false });
  }

  connect(): void {
    setImmediate(() => this.emit('connect'));
  }

  // `pg` expects these of a socket; none has a meaning in memory.
  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _write(chunk: Buffer, _encoding: string, done: (error?: Error) => void): void {
    this.unsent.push(chunk);
    // The greeting is the one message without a type byte.
    if (this.greeted && !AWAITS_ANSWER.has(lastMessageType(chunk))) return done();
    const isGreeting = !this.greeted;
    this.greeted = true;
    const request = Buffer.concat(this.unsent.splice(0));
    // The engine blocks the thread; yielding first lets timers and other requests through between queries.
    setImmediate(async () => {
      try {
        this.push(isGreeting ? Buffer.from(this.engine.execProtocolRawSync(request)) : await this.answer(request));
        done();
      } catch (error) {
        done(error as Error);
      }
    });
  }

  override _final(done: () => void): void {
    this.push(null);
    done();
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    // The backend outlives this socket, and the next one must inherit no transaction and no prepared statements.
    if (!this.engine.closed) this.engine.execProtocolRawSync(RESET);
    done(error);
  }

  /** Not by `execProtocolRawSync`, which also parses each answer and keeps its rows for as long as the engine lives. */
  private async answer(request: Buffer): Promise<Buffer> {
    const parts: Buffer[] = [];
    const onRawData = (bytes: Uint8Array): void => void parts.push(Buffer.from(bytes));
    await this.engine.execProtocolRawStream(request, { syncToFs: false, onRawData });
    return Buffer.concat(parts);
  }
}

/** `pg` writes whole messages, each a type byte and then a length that counts itself. */
function lastMessageType(chunk: Buffer): number {
  let start = 0;
  for (let next = 0; next < chunk.length; next += 1 + chunk.readInt32BE(next + 1)) start = next;
  return chunk.readUInt8(start);
}
