import { setMaxListeners } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { atMost, count, Quota, Refusal, Shares } from '../../core/index.js';
import { MAX_SOCKET_QUEUE, MAX_UNREAD_MEGABYTES } from './limits.js';
import { SocketMutations } from './socket-mutations.js';

interface Socket {
  readonly bufferedAmount: number;
  once(event: 'close', listener: () => void): unknown;
  on(event: 'message', listener: (data: Buffer) => void): unknown;
  terminate(): void;
}

const QUEUE_IS_FULL = `A socket may have ${count(MAX_SOCKET_QUEUE, 'operation')} waiting to start. Send them more slowly.`;

/** One WebSocket's share of the server. Mercurius would start all the operations in a packet at once. */
export class SocketTurns {
  readonly closed: AbortSignal;
  readonly mutations = new SocketMutations();
  private readonly steps = new Shares(atMost(1));
  private readonly queue = new Quota(MAX_SOCKET_QUEUE, () => new Refusal('rate_limited', QUEUE_IS_FULL));

  constructor(private readonly socket: Socket) {
    const closing = new AbortController();
    socket.once('close', () => closing.abort());
    socket.on('message', (data) => this.mutations.hear(data));
    this.closed = closing.signal;
    // Every subscription listens, which Node would take for a leak.
    setMaxListeners(Infinity, this.closed);
  }

  /** Runs one step of starting an operation, in order, and after the event loop has served others. */
  async inTurn<T>(step: 'check' | 'identify', work: () => Promise<T>): Promise<T> {
    const leave = this.queue.take('');
    return this.steps.run(step, () => nextTurn().then(work)).finally(leave);
  }

  /** Aborts when the client has given up on the operation that has this context. */
  goneFrom(context: object): AbortSignal {
    const completed = this.mutations.signalOf(context);
    return completed ? AbortSignal.any([this.closed, completed]) : this.closed;
  }

  /** Replies that a client does not read stay in the server's memory. */
  dropIfUnread(): void {
    if (this.socket.bufferedAmount > MAX_UNREAD_MEGABYTES * 2 ** 20) this.socket.terminate();
  }
}
