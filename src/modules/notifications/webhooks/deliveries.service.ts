import { Injectable } from '@nestjs/common';
import { LessThan } from 'typeorm';
import { cutPage, given, pageSize, Refusal, resumeAfter, type Context } from '../../../core/index.js';
import { LAST_POSITION } from '../feed/feed.dto.js';
import { WebhookSender } from './webhook-sender.js';
import { DeliveryEntity } from './webhook.entity.js';
import type { Delivery, DeliveryPage, ListDeliveriesInput, RedeliverInput } from './webhooks.dto.js';
import { startNextRound } from './webhooks.repository.js';
import { announce, WebhooksService } from './webhooks.service.js';

@Injectable()
export class DeliveriesService {
  constructor(
    private readonly webhooks: WebhooksService,
    private readonly sender: WebhookSender,
  ) {}

  async list(context: Context, input: ListDeliveriesInput): Promise<DeliveryPage> {
    await this.webhooks.getOwn(context, input.id);
    const [before] = resumeAfter<[number]>(input, [LAST_POSITION]);
    const found = await context.db.table(DeliveryEntity).find({
      where: { webhookId: input.id, eventSeq: LessThan(before), ...given({ status: input.status }) },
      order: { eventSeq: 'DESC' },
      take: pageSize(input) + 1,
    });
    const { rows, cursor } = cutPage(found, input, ({ eventSeq }) => [eventSeq]);
    return { deliveries: rows.map(toDelivery), cursor };
  }

  async redeliver(context: Context, { id, deliveryId }: RedeliverInput): Promise<Delivery> {
    const { enabled } = await this.webhooks.getOwn(context, id);
    if (!enabled) throw new Refusal('refused', 'This webhook is switched off. Set `enabled` on it first.');
    const row = await startNextRound(context.db, id, deliveryId);
    if (!row) {
      throw new Refusal('not_found', `This webhook has no \`deliveryId\` ${deliveryId}. List its deliveries.`);
    }
    await this.sender.enqueue(context.db, { id, workspaceId: context.actor.workspace.id }, [
      { deliveryId, round: row.round },
    ]);
    announce(context, 'webhook.redelivery_requested', { webhookId: id, deliveryId });
    return toDelivery(row);
  }
}

function toDelivery({ id, status, event, attempts }: DeliveryEntity): Delivery {
  return { id, status, event, attempts };
}
