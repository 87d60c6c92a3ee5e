import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../core/index.js';
import { IdentityModule } from '../identity/index.js';
import { ItemsModule } from '../items/index.js';
import { Audience } from './audience.js';
import { eventHappened, readFeed } from './feed/feed.operations.js';
import { FeedService } from './feed/feed.service.js';
import {
  countUnreadNotifications,
  listNotifications,
  markNotificationsRead,
  notificationAdded,
} from './inbox/inbox.operations.js';
import { InboxService } from './inbox/inbox.service.js';
import { Notifier } from './inbox/notifier.js';
import { NOTIFICATION_EVENTS } from './notifications.events.js';
import { DeliveriesService } from './webhooks/deliveries.service.js';
import { WebhookRouter } from './webhooks/webhook-router.js';
import { WebhookSender } from './webhooks/webhook-sender.js';
import * as webhookOperations from './webhooks/webhooks.operations.js';
import { WebhooksService } from './webhooks/webhooks.service.js';

export const notificationsApi: ModuleApi = {
  title: 'Notifications, events and webhooks',
  operations: [
    listNotifications,
    countUnreadNotifications,
    markNotificationsRead,
    ...Object.values(webhookOperations),
    readFeed,
  ],
  watches: [notificationAdded, eventHappened],
  events: NOTIFICATION_EVENTS,
};

@Module({
  imports: [IdentityModule, ItemsModule],
  providers: [
    Audience,
    DeliveriesService,
    FeedService,
    InboxService,
    Notifier,
    WebhookRouter,
    WebhookSender,
    WebhooksService,
  ],
})
export class NotificationsModule {}
