import { Injectable } from '@nestjs/common';
import { cutPage, pageSize, Refusal, resumeAfter, type Context } from '../../../core/index.js';
import { LAST_POSITION } from '../feed/feed.dto.js';
import { WebhookSender } from './webhook-sender.js';
import type { Delivery, DeliveryPage, ListDeliveriesInput, RedeliverInput } from './webhooks.dto.js';
import { announce, WebhooksService } from './webhooks.service.js';

const COLUMNS = 'id, status, event, attempts';

@Injectable()
export class DeliveriesService {
  constructor(
    private readonly webhooks: WebhooksService,
    private readonly sender: WebhookSender,
  ) {}

  async list(context: Context, input: ListDeliveriesInput): Promise<DeliveryPage> {
    await this.webhooks.getOwn(context, input.id);
    const [before] = resumeAfter(input, [LAST_POSITION]);
    const found = await context.db.rows<Delivery>(
      `SELECT ${COLUMNS} FROM webhook_deliveries
       WHERE webhook_id = $1 AND event_seq < $2 AND status = coalesce($3, status) ORDER BY event_seq DESC LIMIT $4`,
      [input.id, before, input.status, pageSize(input) + 1],
    );
    const { rows, cursor } = cutPage(found, input, ({ event }) => [Number(event.id)]);
    return { deliveries: rows, cursor };
  }

  async redeliver(context: Context, { id, deliveryId }: RedeliverInput): Promise<Delivery> {
    const { enabled } = await this.webhooks.getOwn(context, id);
    if (!enabled) throw new Refusal('refused', 'This webhook is switched off. Set `enabled` on it first.');
    const row = await context.db.first<Delivery & { round: number }>(
      `UPDATE webhook_deliveries SET status = 'pending', round = round + 1
       WHERE webhook_id = $1 AND id = $2 RETURNING ${COLUMNS}, round`,
      [id, deliveryId],
    );
    if (!row) {
      throw new Refusal('not_found', `This webhook has no \`deliveryId\` ${deliveryId}. List its deliveries.`);
    }
    const { round, ...delivery } = row;
    await this.sender.enqueue(context.db, [{ deliveryId, round }]);
    announce(context, 'webhook.redelivery_requested', id, { deliveryId });
    return delivery;
  }
}
