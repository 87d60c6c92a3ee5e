import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { MAX_SOCKET_QUEUE } from './limits.js';

interface Mutation {
  /** Of its text, until Mercurius has started it. */
  digest?: string;
  cancellation: AbortController;
}

/**
 * Mercurius ignores a client's `complete` for a mutation, and tells no hook the mutation's id. So this reads the socket's
 * messages too, and knows a mutation by its text and its place in their order.
 */
export class SocketMutations {
  private readonly byId = new LRUCache<string, Mutation>({ max: MAX_SOCKET_QUEUE });
  private readonly signals = new WeakMap<object, AbortSignal>();

  hear(data: Buffer): void {
    if (!data.includes('mutation') && !data.includes('complete')) return;
    const { id, type, payload } = readMessage(data);
    const name = typeof id === 'string' ? digestOf(id) : '';
    if (type === 'complete') this.byId.peek(name)?.cancellation.abort();
    else if (typeof payload?.query === 'string')
      this.byId.set(name, { digest: digestOf(payload.query), cancellation: new AbortController() });
  }

  start(query: string, context: object): void {
    const digest = digestOf(query);
    const mutation = [...this.byId.rvalues()].find((candidate) => candidate?.digest === digest);
    if (!mutation) return;
    mutation.digest = undefined;
    this.signals.set(context, mutation.cancellation.signal);
  }

  /** Aborts when the client completes the mutation that has this context. */
  signalOf(context: object): AbortSignal | undefined {
    return this.signals.get(context);
  }
}

/** Mercurius answers a message that is not JSON. */
function readMessage(data: Buffer): { id?: unknown; type?: unknown; payload?: { query?: unknown } } {
  try {
    return { ...JSON.parse(data.toString()) };
  } catch {
    return {};
  }
}

function digestOf(text: string): string {
  return hash('sha1', text, 'base64');
}
