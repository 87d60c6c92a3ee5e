import { Injectable } from '@nestjs/common';
import { pageSize, Refusal, type Context, type DomainEvent } from '../../../core/index.js';
import { EVENT_COLUMNS, type LoggedEvent } from '../../../platform/index.js';
import { Audience, type EventOutline } from '../audience.js';
import { admitsTypeSql } from './event-types.js';
import { toFeedEvent, type FeedEvent, type FeedPage, type ReadFeedInput } from './feed.dto.js';

/** How many events one call looks through for those that the actor may see. */
const WINDOW = 2000;

@Injectable()
export class FeedService {
  constructor(private readonly audience: Audience) {}

  async read(context: Context, input: ReadFeedInput): Promise<FeedPage> {
    const { newest, prunedThrough } = await this.bounds(context);
    const after = Number(input.cursor ?? (input.fromNow ? newest : prunedThrough));
    if (after > newest) {
      throw new Refusal('invalid', "`cursor` is past the end of this workspace's feed. Leave it out to start again.");
    }
    const window = await this.outlines(context, after, input.types);
    const visible = await this.audience.visibleEvents(context, window);
    const served = visible.slice(0, pageSize(input)).map((event) => event.seq);
    // With nothing left to serve, the cursor also passes what was hidden or filtered out, which is then never read again.
    const stoppedAt = visible.length > served.length ? served.at(-1) : window[WINDOW - 1]?.seq;
    const events = await context.db.rows<LoggedEvent>(
      `SELECT ${EVENT_COLUMNS} FROM events WHERE seq = ANY($1) ORDER BY seq`,
      [served],
    );
    return {
      events: events.map((event) => toFeedEvent(event, context.actor.workspace)),
      cursor: String(stoppedAt ?? newest),
      more: stoppedAt !== undefined,
      missed: after < prunedThrough,
    };
  }

  async present(context: Context, event: DomainEvent): Promise<FeedEvent | undefined> {
    const [visible] = await this.audience.visibleEvents(context, [event as LoggedEvent]);
    return visible && toFeedEvent(visible, context.actor.workspace);
  }

  private bounds({ db, actor }: Context): Promise<{ newest: number; prunedThrough: number }> {
    return db.one(
      `SELECT greatest((SELECT max(seq) FROM events WHERE workspace_id = $1), pruned_through) AS newest, pruned_through
       FROM coalesce((SELECT through_seq FROM pruned_events WHERE workspace_id = $1), 0) AS pruned_through`,
      [actor.workspace.id],
    );
  }

  /** Only as much of each event as decides who may see it. */
  private outlines(
    { db, actor }: Context,
    after: number,
    types: string[],
  ): Promise<(EventOutline & { seq: number })[]> {
    return db.rows(
      `SELECT seq, type, subject, jsonb_build_object('ownerId', data -> 'ownerId') AS data FROM events
       WHERE workspace_id = $1 AND seq > $2 AND ${admitsTypeSql('$3')} ORDER BY seq LIMIT ${WINDOW}`,
      [actor.workspace.id, after, types],
    );
  }
}
