import { Injectable, type OnModuleInit } from '@nestjs/common';
import { prepared, type Db } from '../../../core/index.js';
import { Database, Jobs, Pruner, RETENTION_START, type LoggedEvent } from '../../../platform/index.js';
import { Audience } from '../audience.js';
import { admitsType } from '../feed/event-types.js';
import { toFeedEvent } from '../feed/feed.dto.js';
import { WebhookSender, type DeliveryRound } from './webhook-sender.js';
import type { Webhook } from './webhooks.dto.js';

type Route = Pick<Webhook, 'id' | 'types' | 'createdBy' | 'createdAt'> & { workspaceId: string };

/** The job that turns events into deliveries, one for each webhook that wants an event and may have it. */
@Injectable()
export class WebhookRouter implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly pruner: Pruner,
    private readonly audience: Audience,
    private readonly sender: WebhookSender,
  ) {}

  onModuleInit(): void {
    this.pruner.deleteFrom('webhook_deliveries', `created_at < ${RETENTION_START} AND status <> 'pending'`);
    this.jobs.onEvents({
      name: 'route-webhooks',
      select: async (db, events) => {
        const routes = await routesFor(db, events);
        return events.filter((event) => routes.some((route) => wants(route, event)));
      },
      run: (events) =>
        this.database.write(async (db) => {
          for (const route of await routesFor(db, events)) await this.addDeliveries(db, route, events);
        }),
    });
  }

  /** A webhook has one delivery for an event, so a repeat adds and sends nothing. */
  private async addDeliveries(db: Db, route: Route, events: LoggedEvent[]): Promise<void> {
    const wanted = events.filter((event) => wants(route, event));
    const creator = wanted.length > 0 && (await this.audience.asMember(db, route.workspaceId, route.createdBy));
    if (!creator) return;
    const visible = await this.audience.visibleEvents(creator, wanted);
    const added = await db.rows<DeliveryRound>(
      `INSERT INTO webhook_deliveries (webhook_id, event_seq, event)
       SELECT id, (event ->> 'id')::bigint, event FROM webhooks, json_array_elements($2) AS event
       WHERE id = $1 FOR KEY SHARE OF webhooks
       ON CONFLICT DO NOTHING RETURNING id AS delivery_id, round`,
      [route.id, JSON.stringify(visible.map((event) => toFeedEvent(event, creator.actor.workspace)))],
    );
    await this.sender.enqueue(db, added);
  }
}

/** A webhook rests while its creator is not an admin. */
function routesFor(db: Db, events: LoggedEvent[]): Promise<Route[]> {
  return db.rows(
    prepared(`SELECT w.id, w.workspace_id, w.types, w.created_by, w.created_at
     FROM webhooks w JOIN members m ON m.workspace_id = w.workspace_id AND m.user_id = w.created_by
     WHERE w.workspace_id = ANY($1) AND w.enabled AND m.role = 'admin'`),
    [[...new Set(events.map((event) => event.workspaceId))]],
  );
}

function wants({ workspaceId, types, createdAt }: Route, event: LoggedEvent): boolean {
  return workspaceId === event.workspaceId && createdAt <= event.at && admitsType(types, event.type);
}
