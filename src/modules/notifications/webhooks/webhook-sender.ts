import { Injectable } from '@nestjs/common';
import { Webhook as Signer } from 'standardwebhooks';
import type { Db } from '../../../core/index.js';
import {
  Database,
  Jobs,
  OutboundHttp,
  TryAgain,
  VERSION,
  type Enqueue,
  type JobAttempt,
} from '../../../platform/index.js';
import { Audience } from '../audience.js';
import type { DeliveryAttempt, DeliveryStatus } from './webhooks.dto.js';
import { findPendingDelivery, logAttempt, type DeliveryRound, type PendingDelivery } from './webhooks.repository.js';

const TIMEOUT_MS = 10_000;
/** A delivery that waits costs only a socket. */
const AT_ONCE = 256;
const AT_ONCE_TO_A_WEBHOOK = 4;

interface CheckedDelivery extends PendingDelivery {
  /** Why it may no longer be sent. */
  obstacle?: string;
}

type Outcome = Pick<DeliveryAttempt, 'responseStatus' | 'error'>;

/** The job that signs and posts one delivery, and logs the attempt. */
@Injectable()
export class WebhookSender {
  private readonly addJobs: Enqueue<DeliveryRound>;

  constructor(
    private readonly database: Database,
    private readonly outbound: OutboundHttp,
    private readonly audience: Audience,
    jobs: Jobs,
  ) {
    this.addJobs = jobs.define({
      name: 'send-webhook',
      concurrency: AT_ONCE,
      laneConcurrency: AT_ONCE_TO_A_WEBHOOK,
      run: (round, attempt) => this.send(round, attempt),
    });
  }

  enqueue(db: Db, webhook: { id: string; workspaceId: string }, rounds: DeliveryRound[]): Promise<void> {
    return this.addJobs(db, rounds, { workspaceId: webhook.workspaceId, name: webhook.id });
  }

  private async send(round: DeliveryRound, { isLast, signal }: JobAttempt): Promise<void> {
    const delivery = await this.database.read((db) => this.load(db, round));
    if (!delivery) return;
    const start = new Date();
    const outcome = delivery.obstacle
      ? { responseStatus: null, error: delivery.obstacle }
      : await this.post(delivery, signal);
    const attempt = { at: start.toISOString(), durationMs: Date.now() - start.getTime(), ...outcome };
    if (outcome.error === null) return this.log(round, 'delivered', attempt);
    if (isLast || delivery.obstacle) return this.log(round, 'failed', attempt);
    await this.log(round, 'pending', attempt);
    throw new TryAgain(outcome.error);
  }

  /** Access is checked again for each attempt, since a retry can come hours after the event. */
  private async load(db: Db, round: DeliveryRound): Promise<CheckedDelivery | undefined> {
    const row = await findPendingDelivery(db, round);
    if (!row) return undefined;
    if (!row.enabled) return { ...row, obstacle: 'The webhook is switched off.' };
    const creator = await this.audience.asMember(db, row.workspaceId, row.createdBy);
    if (creator?.actor.role !== 'admin') return { ...row, obstacle: "The webhook's creator is no longer an admin." };
    const [visible] = await this.audience.visibleEvents(creator, [{ ...row.event, at: row.event.timestamp }]);
    return visible ? row : { ...row, obstacle: "The webhook's creator can no longer see the event's subject." };
  }

  private async post(delivery: PendingDelivery, signal: AbortSignal): Promise<Outcome> {
    const request = { method: 'POST', ...signed(delivery), timeoutMs: TIMEOUT_MS, signal } as const;
    try {
      const { statusCode = 0 } = (await this.outbound.send(delivery.url, request)).destroy();
      return { responseStatus: statusCode, error: reasonToRefuseStatus(statusCode) };
    } catch (error) {
      signal.throwIfAborted();
      const { message, code } = error as NodeJS.ErrnoException;
      return { responseStatus: null, error: message || String(code) };
    }
  }

  private log(round: DeliveryRound, status: DeliveryStatus, attempt: DeliveryAttempt): Promise<void> {
    return this.database.write((db) => logAttempt(db, round, status, attempt));
  }
}

function signed({ id, event, secret }: PendingDelivery): { headers: Record<string, string>; body: string } {
  const [body, now] = [JSON.stringify(event), new Date()];
  const headers = {
    'content-type': 'application/json',
    'user-agent': `Throughline/${VERSION}`,
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Signer(secret).sign(id, now, body),
  };
  return { headers, body };
}

function reasonToRefuseStatus(status: number): string | null {
  if (status >= 200 && status < 300) return null;
  const isRedirect = status >= 300 && status < 400;
  return `The receiver answered ${status}.${isRedirect ? ' Redirects are not followed.' : ''}`;
}
