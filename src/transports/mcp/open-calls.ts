import { CancelledNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Transactions, type ActingKey } from '../../core/index.js';
import { EventLog, Settings } from '../../platform/index.js';

declare module '../../core/events.js' {
  interface Events {
    'call.cancelled': { keyId: string; requestId: string };
  }
}

/** This event only passes between instances. Its subject is of no registered kind, so no feed or contract shows it. */
const CANCELLED = { type: 'call.cancelled', subject: 'call' } as const;
const LONGEST_RELAYED_ID = 200;

interface CallName {
  keyId: unknown;
  /** As JSON, which keeps 1 apart from "1". */
  requestId: unknown;
}

/**
 * A 2025 client gives up on a call by a notification, and leaves the connection open. Two clients with one key may
 * use the same request id, so a cancellation can reach a call too many; that only makes a long operation end early.
 */
@Injectable()
export class OpenCalls implements OnModuleInit {
  private readonly calls = new Set<CallName & { controller: AbortController }>();

  constructor(
    private readonly log: EventLog,
    private readonly transactions: Transactions,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    this.log.listen(({ type, data }) => type === CANCELLED.type && this.abort(data));
  }

  /** Runs `respond` for a message, and aborts `controller` if the client cancels the message meanwhile. */
  async during<T>(
    key: ActingKey,
    message: unknown,
    controller: AbortController,
    respond: () => Promise<T>,
  ): Promise<T> {
    const { id, method } = (message ?? {}) as { id?: unknown; method?: unknown };
    if (method === 'notifications/cancelled') await this.cancel(key, message);
    if (id === undefined) return respond();
    const call = { keyId: key.id, requestId: JSON.stringify(id), controller };
    this.calls.add(call);
    return respond().finally(() => this.calls.delete(call));
  }

  /** Behind a proxy the call may be on another instance, where an abandoned `wait` would swallow the next message. */
  private async cancel(key: ActingKey, notification: unknown): Promise<void> {
    const id = CancelledNotificationSchema.safeParse(notification).data?.params.requestId;
    if (id === undefined) return;
    const data = { keyId: key.id, requestId: JSON.stringify(id) };
    if (this.abort(data) || !this.settings.databaseUrl || data.requestId.length > LONGEST_RELAYED_ID) return;
    await this.transactions.write((db) => this.log.appendAsServer(db, key.workspaceId, [{ ...CANCELLED, data }]));
    this.log.wake();
  }

  private abort({ keyId, requestId }: CallName): boolean {
    const named = [...this.calls].filter((call) => call.keyId === keyId && call.requestId === requestId);
    for (const { controller } of named) controller.abort();
    return named.length > 0;
  }
}
