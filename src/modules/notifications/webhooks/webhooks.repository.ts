import { columnsOf, prepared, selectList, type Db, type RowOf } from '../../../core/index.js';
import { RETENTION_START, type Pruner } from '../../../platform/index.js';
import { MEMBERS_VIEW } from '../../identity/index.js';
import type { FeedEvent } from '../feed/feed.dto.js';
import { DeliveryEntity, WebhookEntity } from './webhook.entity.js';
import type { DeliveryAttempt, DeliveryStatus } from './webhooks.dto.js';

const ROUTE = columnsOf(WebhookEntity, 'id', 'workspaceId', 'types', 'createdBy', 'createdAt');
const RECEIVER = columnsOf(WebhookEntity, 'url', 'secret', 'enabled', 'workspaceId', 'createdBy');
const PENDING_DELIVERY = { ...columnsOf(DeliveryEntity, 'id', 'event'), ...RECEIVER };
const DELIVERY_ROUND = { deliveryId: String, round: Number };

export type Route = RowOf<typeof ROUTE>;
export type PendingDelivery = RowOf<typeof PENDING_DELIVERY>;
export type DeliveryRound = RowOf<typeof DELIVERY_ROUND>;

/** Returns the webhooks that are switched on, and whose creators are still admins. */
export function activeRoutes(db: Db, workspaceIds: string[]): Promise<Route[]> {
  return db.rows(
    ROUTE,
    prepared(`SELECT ${selectList(ROUTE, 'w')}
     FROM webhooks w JOIN ${MEMBERS_VIEW} m ON m.workspace_id = w.workspace_id AND m.user_id = w.created_by
     WHERE w.workspace_id = ANY($1) AND w.enabled AND m.role = 'admin'`),
    [workspaceIds],
  );
}

/** Returns those that are new. It adds none if the webhook has just been deleted. */
export function insertDeliveries(db: Db, webhookId: string, events: FeedEvent[]): Promise<DeliveryRound[]> {
  return db.rows(
    DELIVERY_ROUND,
    `INSERT INTO webhook_deliveries (webhook_id, event_seq, event)
     SELECT id, (event ->> 'id')::bigint, event FROM webhooks, json_array_elements($2) AS event
     WHERE id = $1 FOR KEY SHARE OF webhooks
     ON CONFLICT DO NOTHING RETURNING id AS delivery_id, round`,
    [webhookId, JSON.stringify(events)],
  );
}

export function findPendingDelivery(
  db: Db,
  { deliveryId, round }: DeliveryRound,
): Promise<PendingDelivery | undefined> {
  return db.first(
    PENDING_DELIVERY,
    `SELECT d.id, d.event, ${selectList(RECEIVER, 'w')} FROM webhook_deliveries d JOIN webhooks w ON w.id = d.webhook_id
     WHERE d.id = $1 AND d.round = $2 AND d.status = 'pending'`,
    [deliveryId, round],
  );
}

export function startNextRound(db: Db, webhookId: string, deliveryId: string): Promise<DeliveryEntity | undefined> {
  return db.first(
    DeliveryEntity,
    `UPDATE webhook_deliveries SET status = 'pending', round = round + 1 WHERE webhook_id = $1 AND id = $2 RETURNING *`,
    [webhookId, deliveryId],
  );
}

/** An attempt that a redelivery has overtaken is still logged, but no longer decides the status. */
export async function logAttempt(
  db: Db,
  { deliveryId, round }: DeliveryRound,
  status: DeliveryStatus,
  attempt: DeliveryAttempt,
): Promise<void> {
  await db.run(
    `UPDATE webhook_deliveries SET attempts = attempts || $4, status = CASE round WHEN $2 THEN $3 ELSE status END
     WHERE id = $1`,
    [deliveryId, round, status, JSON.stringify([attempt])],
  );
}

export function pruneEndedDeliveries(pruner: Pruner): void {
  pruner.deleteFrom('webhook_deliveries', `created_at < ${RETENTION_START} AND status <> 'pending'`);
}
