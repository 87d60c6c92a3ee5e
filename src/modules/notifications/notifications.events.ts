import { event, Field, integer, line, list, type EventsOf } from '../../core/index.js';
import { NOTIFICATION_ID } from './inbox/inbox.dto.js';
import { DELIVERY_ID, WEBHOOK_ID } from './webhooks/webhooks.dto.js';

class NotificationAddedEvent {
  @Field(NOTIFICATION_ID) id!: string;
}

class NotificationsReadEvent {
  @Field(integer(), 'How many were marked') count!: number;
}

class WebhookEvent {
  @Field(WEBHOOK_ID) webhookId!: string;
}

class WebhookUpdatedEvent extends WebhookEvent {
  @Field(list(line(100)), 'The names of those that changed') fields!: string[];
}

class RedeliveryEvent extends WebhookEvent {
  @Field(DELIVERY_ID) deliveryId!: string;
}

export const NOTIFICATION_EVENTS = {
  'notification.added': event(NotificationAddedEvent, "A notification came into a person's inbox"),
  'notification.read': event(NotificationsReadEvent, 'A person marked notifications as read'),
  'webhook.created': event(WebhookEvent, 'A webhook was made'),
  'webhook.updated': event(WebhookUpdatedEvent, 'A webhook was changed, or switched off or on'),
  'webhook.deleted': event(WebhookEvent, 'A webhook was deleted'),
  'webhook.redelivery_requested': event(RedeliveryEvent, 'An admin asked for a delivery to be sent again'),
};

declare module '../../core/events.js' {
  interface Events extends EventsOf<typeof NOTIFICATION_EVENTS> {}
}
