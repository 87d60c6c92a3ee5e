import { CancelledNotificationSchema } from '@modelcontextprotocol/sdk/types.js';

interface OpenCall {
  keyId: string;
  requestId: unknown;
  controller: AbortController;
}

/**
 * A 2025 client gives up on a call by a notification, and leaves the connection open. Two clients with one key may
 * use the same request id, so a cancellation can reach a call too many; that only makes a long operation end early.
 */
export class OpenCalls {
  private readonly calls = new Set<OpenCall>();

  /** Answers a message, and aborts its controller if it is cancelled meanwhile. */
  async during<T>(keyId: string, message: unknown, controller: AbortController, answer: () => Promise<T>): Promise<T> {
    const { id: requestId, method } = (message ?? {}) as { id?: unknown; method?: unknown };
    if (method === 'notifications/cancelled') this.cancel(keyId, message);
    if (requestId === undefined) return answer();
    const call = { keyId, requestId, controller };
    this.calls.add(call);
    return answer().finally(() => this.calls.delete(call));
  }

  private cancel(keyId: string, notification: unknown): void {
    const requestId = CancelledNotificationSchema.safeParse(notification).data?.params.requestId;
    for (const call of this.calls) if (call.keyId === keyId && call.requestId === requestId) call.controller.abort();
  }
}
