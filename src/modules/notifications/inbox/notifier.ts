import { Injectable, type OnModuleInit } from '@nestjs/common';
import { groupBy, type Context } from '../../../core/index.js';
import { Database, EventLog, Jobs, Pruner, RETENTION_START, type LoggedEvent } from '../../../platform/index.js';
import { MembersService } from '../../identity/index.js';
import { Audience } from '../audience.js';
import { NOTICED_TYPES, recipientsOf, wordingOf } from './notices.js';

export const NOTIFICATION_ADDED = 'notification.added';

/** The job that turns events into notifications. */
@Injectable()
export class Notifier implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly pruner: Pruner,
    private readonly log: EventLog,
    private readonly audience: Audience,
    private readonly members: MembersService,
  ) {}

  onModuleInit(): void {
    this.pruner.deleteFrom('notifications', `read_at < ${RETENTION_START}`);
    this.jobs.onEvents({
      name: 'notify',
      types: NOTICED_TYPES,
      select: async (_db, events) => events.filter((event) => recipientsOf(event).length > 0),
      run: (events) => this.notify(events),
    });
  }

  private async notify(events: LoggedEvent[]): Promise<void> {
    for (const [workspaceId, ofWorkspace] of groupBy(events, (event) => event.workspaceId)) {
      for (const userId of new Set(ofWorkspace.flatMap(recipientsOf))) {
        const theirs = ofWorkspace.filter((event) => recipientsOf(event).includes(userId));
        await this.database.write(async (db) => {
          const recipient = await this.audience.asMember(db, workspaceId, userId);
          if (recipient) await this.tell(recipient, await this.audience.visibleEvents(recipient, theirs));
        });
        this.log.wake();
      }
    }
  }

  /** A person has one notification for an event, so a repeat adds and announces nothing. */
  private async tell(recipient: Context, events: LoggedEvent[]): Promise<void> {
    const { db, actor } = recipient;
    const doers = await this.members.people(
      recipient,
      events.map((event) => event.userId),
    );
    const drafts = events.map((event, index) => ({ ...event, ...wordingOf(event, actor.userId, doers[index]?.name) }));
    const added = await db.rows<{ id: string }>(
      `INSERT INTO notifications (workspace_id, user_id, event_seq, type, subject, line, detail, path, created_at)
       SELECT $1, $2, draft.* FROM jsonb_to_recordset($3)
         AS draft (seq bigint, type text, subject text, line text, detail text, path text, at timestamptz)
       ON CONFLICT DO NOTHING RETURNING id`,
      [actor.workspace.id, actor.userId, JSON.stringify(drafts)],
    );
    const announcements = added.map((data) => ({ type: NOTIFICATION_ADDED, subject: `user:${actor.userId}`, data }));
    await this.log.appendAsServer(db, actor.workspace.id, announcements);
  }
}
