import { Injectable } from '@nestjs/common';
import { And, Any, Equal, IsNull, LessThan, type FindOperator } from 'typeorm';
import { cutPage, NOW, pageSize, Refusal, resumeAfter, type Context, type EventIn } from '../../../core/index.js';
import { PublicAddress } from '../../../platform/index.js';
import { Subjects } from '../../items/index.js';
import { LAST_POSITION } from '../feed/feed.dto.js';
import type {
  ListNotificationsInput,
  MarkedNotifications,
  MarkReadInput,
  NewNotification,
  Notification,
  NotificationPage,
  UnreadCount,
} from './inbox.dto.js';
import { subjectsInInbox } from './inbox.repository.js';
import { NotificationEntity } from './notification.entity.js';

/** Matches the notifications that the actor may read. */
type Inbox = { workspaceId: string; userId: string; subject: FindOperator<string> };

const UNREAD = { readAt: IsNull() };

@Injectable()
export class InboxService {
  constructor(
    private readonly subjects: Subjects,
    private readonly address: PublicAddress,
  ) {}

  async list(context: Context, input: ListNotificationsInput): Promise<NotificationPage> {
    const [before] = resumeAfter<[number]>(input, [LAST_POSITION]);
    const inbox = await this.inboxOf(context);
    const found = await context.db.table(NotificationEntity).find({
      where: {
        ...inbox,
        ...(input.unreadOnly && UNREAD),
        ...(input.boardId && { subject: And(inbox.subject, Equal(`board:${input.boardId}`)) }),
        eventSeq: LessThan(before),
      },
      order: { eventSeq: 'DESC' },
      take: pageSize(input) + 1,
    });
    const { rows, cursor } = cutPage(found, input, (row) => [row.eventSeq]);
    const notifications = rows.map((row) => this.present(context, row));
    return { notifications, cursor, ...(await countUnread(context, inbox)) };
  }

  async unreadCount(context: Context): Promise<UnreadCount> {
    return countUnread(context, await this.inboxOf(context));
  }

  async markRead(context: Context, { ids, all }: MarkReadInput): Promise<MarkedNotifications> {
    if (all === (ids !== undefined)) {
      throw new Refusal('refused', 'Send either `ids` or `all` as true, and not both.');
    }
    const where = { ...(await this.inboxOf(context)), ...UNREAD, ...(ids && { id: Any(ids) }) };
    const rows = await context.db.table(NotificationEntity).updateWhere(where, { readAt: NOW });
    const marked = rows.map((row) => row.id);
    const count = marked.length;
    if (count > 0)
      context.emit({ type: 'notification.read', subject: `user:${context.actor.userId}`, data: { count } });
    return { marked, count, unchanged: [...new Set(ids)].filter((id) => !marked.includes(id)) };
  }

  async presentAdded(
    context: Context,
    { type, subject, data }: EventIn<'notification'>,
  ): Promise<NewNotification | undefined> {
    if (type !== 'notification.added' || subject !== `user:${context.actor.userId}`) return undefined;
    const inbox = await this.inboxOf(context);
    const row = await context.db.table(NotificationEntity).findOneBy({ ...inbox, id: data.id });
    if (!row) return undefined;
    return { notification: this.present(context, row), ...(await countUnread(context, inbox)) };
  }

  /** Access is checked at every reading: it may have been lost since, and this key may have less than its person. */
  private async inboxOf(context: Context): Promise<Inbox> {
    const { workspace, userId } = context.actor;
    const visible = await this.subjects.visible(context, await subjectsInInbox(context));
    return { workspaceId: workspace.id, userId, subject: Any([...visible.keys()]) };
  }

  private present({ actor }: Context, row: NotificationEntity): Notification {
    const { id, type, line, detail, readAt, createdAt, path } = row;
    return {
      id,
      type,
      line,
      detail,
      read: readAt !== null,
      createdAt,
      href: this.address.page(actor.workspace.slug, path),
    };
  }
}

async function countUnread({ db }: Context, inbox: Inbox): Promise<UnreadCount> {
  return { unread: await db.table(NotificationEntity).countBy({ ...inbox, ...UNREAD }) };
}
