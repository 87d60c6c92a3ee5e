export { listNotifications, markNotificationsRead } from './inbox/inbox.operations.js';
export { notificationsApi, NotificationsModule } from './notifications.module.js';
