import { Injectable, type OnModuleInit } from '@nestjs/common';
import { type Db, type DomainEvent } from '../../../core/index.js';
import { Database, Jobs, Pruner } from '../../../platform/index.js';
import { Audience } from '../audience.js';
import { matchesType } from '../feed/event-types.js';
import { toFeedEvent } from '../feed/feed.dto.js';
import { WebhookSender } from './webhook-sender.js';
import { activeRoutes, insertDeliveries, pruneEndedDeliveries, type Route } from './webhooks.repository.js';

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
    pruneEndedDeliveries(this.pruner);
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
  private async addDeliveries(db: Db, route: Route, events: DomainEvent[]): Promise<void> {
    const wanted = events.filter((event) => wants(route, event));
    const creator = wanted.length > 0 && (await this.audience.asMember(db, route.workspaceId, route.createdBy));
    if (!creator) return;
    const visible = await this.audience.visibleEvents(creator, wanted);
    const bodies = visible.map((event) => toFeedEvent(event, creator.actor.workspace));
    await this.sender.enqueue(db, route, await insertDeliveries(db, route.id, bodies));
  }
}

function routesFor(db: Db, events: DomainEvent[]): Promise<Route[]> {
  return activeRoutes(db, [...new Set(events.map((event) => event.workspaceId))]);
}

function wants({ workspaceId, types, createdAt }: Route, event: DomainEvent): boolean {
  return workspaceId === event.workspaceId && createdAt <= event.at && matchesType(types, event.type);
}
