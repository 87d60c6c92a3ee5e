import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { Change, Db, DomainEvent, EventDraft, EventFeed, Outbox } from '../../core/index.js';
import { BackgroundTask } from '../background-task.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { EVENTS_CHANNEL, WakeListener } from './wake-listener.js';

/** Gathers a burst of writes into one numbering transaction. */
const GATHER_MS = 20;
/** Notifications only hurry things along: a lost one costs at most this long. */
const POLL_MS = 2000;
const BATCH_SIZE = 1000;

export const EVENT_COLUMNS = 'seq, workspace_id, type, subject, data, user_id, change_id, at';

/** The outbox table, written inside transactions and read back, in order, as the feed. */
@Injectable()
export class EventLog implements Outbox, EventFeed, OnModuleInit, BeforeApplicationShutdown {
  private readonly listeners = new Set<(event: DomainEvent) => void>();
  private readonly pump = new BackgroundTask(EventLog.name, () => this.advance(), POLL_MS);
  private readonly otherProcesses?: WakeListener;
  private lastHeard = 0;

  constructor(
    private readonly database: Database,
    { databaseUrl }: Settings,
  ) {
    if (databaseUrl) this.otherProcesses = new WakeListener(databaseUrl, () => this.pump.soon());
  }

  async onModuleInit(): Promise<void> {
    const { seq } = await this.database.autocommit((db) =>
      db.one<{ seq: number }>('SELECT coalesce(max(seq), 0) AS seq FROM events'),
    );
    this.lastHeard = seq;
    this.otherProcesses?.start();
    this.pump.soon();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await this.otherProcesses?.stop();
    await this.pump.stop();
  }

  async append(db: Db, { id, actor }: Change, events: readonly EventDraft[]): Promise<void> {
    await db.rows(
      `INSERT INTO events (workspace_id, user_id, change_id, type, subject, data)
       SELECT $1, $2, $3, type, subject, coalesce(data, '{}')
       FROM jsonb_to_recordset($4) AS draft (type text, subject text, data jsonb)`,
      [actor.workspace.id, actor.userId, id, JSON.stringify(events)],
    );
  }

  wake(): void {
    this.pump.soon(GATHER_MS);
  }

  listen(listener: (event: DomainEvent) => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  private async advance(): Promise<void> {
    const unnumbered = await this.database.autocommit((db) => db.first('SELECT FROM events WHERE seq IS NULL LIMIT 1'));
    if (unnumbered) await this.database.write(numberCommittedEvents);
    const events = await this.database.autocommit((db) =>
      db.rows<DomainEvent>(`SELECT ${EVENT_COLUMNS} FROM events WHERE seq > $1 ORDER BY seq LIMIT ${BATCH_SIZE}`, [
        this.lastHeard,
      ]),
    );
    for (const event of events) {
      this.lastHeard = event.seq;
      for (const listener of this.listeners) listener(event);
    }
    if (events.length === BATCH_SIZE) this.pump.soon();
  }
}

/** One process numbers at a time, so numbers become visible in order and without gaps. */
async function numberCommittedEvents(db: Db): Promise<void> {
  await db.lock('event numbering');
  await db.rows(
    `UPDATE events SET seq = numbered.seq
     FROM (
       SELECT id, (SELECT coalesce(max(seq), 0) FROM events) + row_number() OVER (ORDER BY id) AS seq
       FROM events WHERE seq IS NULL ORDER BY id LIMIT ${BATCH_SIZE}
     ) numbered
     WHERE events.id = numbered.id;
     NOTIFY ${EVENTS_CHANNEL}`,
  );
}
