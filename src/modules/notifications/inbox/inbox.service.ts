import { Injectable } from '@nestjs/common';
import { cutPage, pageSize, Refusal, resumeAfter, type Context, type DomainEvent } from '../../../core/index.js';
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

type Row = Omit<Notification, 'href'> & { path: string; eventSeq: number };
/** The parameters of IN_INBOX. */
type Inbox = [workspaceId: string, userId: string, visibleSubjects: string[]];

const IN_INBOX = 'workspace_id = $1 AND user_id = $2 AND subject = ANY($3)';
const ROWS = `SELECT id, type, line, detail, path, read_at IS NOT NULL AS read, created_at, event_seq
              FROM notifications WHERE ${IN_INBOX}`;

@Injectable()
export class InboxService {
  constructor(
    private readonly subjects: Subjects,
    private readonly address: PublicAddress,
  ) {}

  async list(context: Context, input: ListNotificationsInput): Promise<NotificationPage> {
    const [before] = resumeAfter(input, [LAST_POSITION]);
    const inbox = await this.open(context);
    const found = await context.db.rows<Row>(
      `${ROWS} AND event_seq < $4 AND (read_at IS NULL OR NOT $5) AND ($6::text IS NULL OR subject = 'board:' || $6)
       ORDER BY event_seq DESC LIMIT $7`,
      [...inbox, before, input.unreadOnly, input.boardId, pageSize(input) + 1],
    );
    const { rows, cursor } = cutPage(found, input, (row) => [row.eventSeq]);
    const notifications = rows.map((row) => this.present(context, row));
    return { notifications, cursor, ...(await countUnread(context, inbox)) };
  }

  async unreadCount(context: Context): Promise<UnreadCount> {
    return countUnread(context, await this.open(context));
  }

  async markRead(context: Context, { ids, all }: MarkReadInput): Promise<MarkedNotifications> {
    if (all === (ids !== undefined)) {
      throw new Refusal('refused', 'Send either `ids` or `all` as true, and not both.');
    }
    const rows = await context.db.rows<{ id: string }>(
      `UPDATE notifications SET read_at = now()
       WHERE ${IN_INBOX} AND read_at IS NULL AND ($4::uuid[] IS NULL OR id = ANY($4)) RETURNING id`,
      [...(await this.open(context)), ids],
    );
    const marked = rows.map((row) => row.id);
    const count = marked.length;
    if (count > 0)
      context.emitUntyped({ type: 'notification.read', subject: `user:${context.actor.userId}`, data: { count } });
    return { marked, count, unchanged: [...new Set(ids)].filter((id) => !marked.includes(id)) };
  }

  async announced(context: Context, { subject, data }: DomainEvent): Promise<NewNotification | undefined> {
    if (subject !== `user:${context.actor.userId}`) return undefined;
    const inbox = await this.open(context);
    const row = await context.db.first<Row>(`${ROWS} AND id = $4`, [...inbox, data.id]);
    return row && { notification: this.present(context, row), ...(await countUnread(context, inbox)) };
  }

  /** Access is checked at every reading: it may have been lost since, and this key may have less than its person. */
  private async open(context: Context): Promise<Inbox> {
    const { db, actor } = context;
    const { subjects } = await db.one<{ subjects: string[] }>(
      'SELECT array(SELECT DISTINCT subject FROM notifications WHERE workspace_id = $1 AND user_id = $2) AS subjects',
      [actor.workspace.id, actor.userId],
    );
    return [actor.workspace.id, actor.userId, [...(await this.subjects.visible(context, subjects))]];
  }

  private present({ actor }: Context, { path, eventSeq: _eventSeq, ...row }: Row): Notification {
    return { ...row, href: this.address.page(actor.workspace.slug, path) };
  }
}

function countUnread({ db }: Context, inbox: Inbox): Promise<UnreadCount> {
  return db.one(`SELECT count(*) AS unread FROM notifications WHERE ${IN_INBOX} AND read_at IS NULL`, inbox);
}
