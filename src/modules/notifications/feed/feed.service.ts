import { Injectable } from '@nestjs/common';
import { pageSize, Refusal, type Context, type DomainEvent } from '../../../core/index.js';
import { eventsNumbered } from '../../../platform/index.js';
import { Audience } from '../audience.js';
import { toFeedEvent, type FeedEvent, type FeedPage, type ReadFeedInput } from './feed.dto.js';
import { feedBounds, outlinesAfter } from './feed.repository.js';

/** How many events one call looks through for those that the actor may see. */
const WINDOW = 2000;

@Injectable()
export class FeedService {
  constructor(private readonly audience: Audience) {}

  async read(context: Context, input: ReadFeedInput): Promise<FeedPage> {
    const { newest, prunedThrough } = await feedBounds(context);
    const after = Number(input.cursor ?? (input.fromNow ? newest : prunedThrough));
    if (after > newest) {
      throw new Refusal('invalid', "`cursor` is past the end of this workspace's feed. Leave it out to start again.");
    }
    const window = await outlinesAfter(context, after, input.types, WINDOW);
    const visible = await this.audience.visibleEvents(context, window);
    const served = visible.slice(0, pageSize(input)).map((event) => event.seq);
    // With nothing left to serve, the cursor also passes what was hidden or filtered out, which is then never read again.
    const stoppedAt = visible.length > served.length ? served.at(-1) : window[WINDOW - 1]?.seq;
    const events = await eventsNumbered(context.db, served);
    return {
      events: events.map((event) => toFeedEvent(event, context.actor.workspace)),
      cursor: String(stoppedAt ?? newest),
      more: stoppedAt !== undefined,
      missed: after < prunedThrough,
    };
  }

  async present(context: Context, event: DomainEvent): Promise<FeedEvent | undefined> {
    const [visible] = await this.audience.visibleEvents(context, [event as DomainEvent]);
    return visible && toFeedEvent(visible, context.actor.workspace);
  }
}
