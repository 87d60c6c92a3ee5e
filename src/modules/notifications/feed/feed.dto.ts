import {
  boolean,
  Field,
  id,
  json,
  line,
  list,
  Optional,
  PageInput,
  shape,
  text,
  time,
  type DomainEvent,
} from '../../../core/index.js';
import type { ActingWorkspace } from '../../../core/index.js';
import { USER_ID } from '../../identity/index.js';
import { EVENT_TYPES } from './event-types.js';

/** Lists that run newest first begin here, beyond every event's number. */
export const LAST_POSITION = Number.MAX_SAFE_INTEGER;

const POSITION = line(15, { pattern: { regex: /^\d+$/, expected: "an earlier reply's cursor, or an event's id" } });

/** An event as integrations get it, from the feed and as the body of a webhook. */
export class FeedEvent {
  @Field(POSITION, 'A number that rises with each event, and is never used twice') id!: string;
  @Field(line(100)) type!: string;
  @Field(time) timestamp!: string;
  @Field(line(63), "The workspace's slug") workspace!: string;
  @Field(text(), 'What it happened to, such as board:UUID') subject!: string;
  @Optional(USER_ID, 'Who did it; null when the server did') userId!: string | null;
  @Optional(id('key'), 'The key that they acted through') keyId!: string | null;
  @Field(boolean) byAssistant!: boolean;
  @Optional(id('change'), 'Shared by the events of one write. History has it, if it recorded the write') changeId!:
    | string
    | null;
  @Field(json()) data!: object;
}

export class FeedPage {
  @Field(list(shape(() => FeedEvent)), 'Oldest first') events!: FeedEvent[];
  @Field(POSITION, 'Always there: send it to get what follows, now or later') cursor!: string;
  @Field(boolean, 'Whether to ask again at once') more!: boolean;
  @Field(boolean, 'Whether events after the cursor that you sent have been pruned') missed!: boolean;
}

export class ReadFeedInput extends PageInput {
  @Optional(POSITION, "From the previous reply, or an event's id") override cursor?: string = undefined;
  @Optional(boolean, 'Without a cursor, start at the present instead of the oldest event') fromNow = false;
  @Optional(EVENT_TYPES, 'Only these, such as slice.shipped or board.*') types: string[] = [];
}

export function toFeedEvent(event: DomainEvent, { slug }: ActingWorkspace): FeedEvent {
  const { seq, type, at, subject, userId, keyId, byAssistant, changeId, data } = event;
  return { id: String(seq), type, timestamp: at, workspace: slug, subject, userId, keyId, byAssistant, changeId, data };
}
