import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { BackgroundTask, Database, EventLog } from '../../../platform/index.js';
import { announce, subjectOf } from './chat.events.js';

/** Outlasts the longest wait, with time to think of an answer. */
const LEASE = `interval '2 minutes'`;
const SWEEP_EVERY_MS = 5000;

/** Whether a chat has a host. It is a lease, because a host that stops does not say so. */
@Injectable()
export class Presence implements OnModuleInit, BeforeApplicationShutdown {
  private readonly sweeper = new BackgroundTask(Presence.name, () => this.sweep(), SWEEP_EVERY_MS);

  constructor(
    private readonly database: Database,
    private readonly events: EventLog,
  ) {}

  onModuleInit(): void {
    this.sweeper.soon();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.sweeper.stop();
  }

  async renew(context: Context, code: string): Promise<void> {
    const renewed = await context.db.first(
      `UPDATE kb_chat_hosts SET lapses_at = now() + ${LEASE} WHERE chat = $1 RETURNING chat`,
      [code],
    );
    if (renewed) return;
    await context.db.rows(`INSERT INTO kb_chat_hosts (chat, lapses_at) VALUES ($1, now() + ${LEASE})`, [code]);
    announce(context, 'chat.joined', { code });
  }

  /** Of several processes, the one that deletes the row tells of the lapse. */
  private async sweep(): Promise<void> {
    if (
      !(await this.database.autocommit((db) => db.first('SELECT FROM kb_chat_hosts WHERE lapses_at < now() LIMIT 1')))
    )
      return;
    await this.database.write(async (db) => {
      const lapsed = await db.rows<{ workspaceId: string; code: string }>(
        'DELETE FROM kb_chat_hosts USING kb_chats WHERE code = chat AND lapses_at < now() RETURNING workspace_id, code',
      );
      for (const { workspaceId, code } of lapsed) {
        await this.events.appendAsServer(db, workspaceId, [
          { type: 'chat.lapsed', subject: subjectOf(code), data: { code } },
        ]);
      }
    });
    this.events.wake();
  }
}
