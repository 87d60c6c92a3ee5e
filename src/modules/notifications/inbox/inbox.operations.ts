import { NoInput, operation, watch } from '../../../core/index.js';
import { OWN_INBOX } from '../permissions.js';
import {
  ListNotificationsInput,
  MarkedNotifications,
  MarkReadInput,
  NewNotification,
  NotificationPage,
  UnreadCount,
} from './inbox.dto.js';
import { InboxService } from './inbox.service.js';

const ownInbox = { permission: OWN_INBOX, service: InboxService };

export const listNotifications = operation({
  ...ownInbox,
  name: 'notifications',
  summary: 'List your notifications, newest first, without marking any',
  route: 'GET /notifications',
  input: ListNotificationsInput,
  output: NotificationPage,
  run: (inbox, context, input) => inbox.list(context, input),
});

export const countUnreadNotifications = operation({
  ...ownInbox,
  name: 'unreadNotifications',
  summary: 'Count your unread notifications',
  route: 'GET /notifications/unread-count',
  input: NoInput,
  output: UnreadCount,
  run: (inbox, context) => inbox.unreadCount(context),
});

export const markNotificationsRead = operation({
  ...ownInbox,
  name: 'markNotificationsRead',
  summary: 'Mark some of your notifications read, or all',
  route: 'POST /notifications/read',
  input: MarkReadInput,
  output: MarkedNotifications,
  run: (inbox, context, input) => inbox.markRead(context, input),
});

export const notificationAdded = watch({
  ...ownInbox,
  name: 'notificationAdded',
  summary: 'Hear each new notification of yours, with the unread count',
  input: NoInput,
  output: NewNotification,
  families: ['notification'],
  matches: ({ type }) => type === 'notification.added',
  present: (inbox, context, event) => inbox.presentAdded(context, event),
});
