import { NoInput, operation, watch } from '../../../core/index.js';
import { READ_FEED } from '../permissions.js';
import { FeedEvent, FeedPage, ReadFeedInput } from './feed.dto.js';
import { FeedService } from './feed.service.js';

export const readFeed = operation({
  name: 'events',
  summary: 'Read the events that you may see, in order, from a cursor that can be polled',
  route: 'GET /events',
  permission: READ_FEED,
  input: ReadFeedInput,
  output: FeedPage,
  service: FeedService,
  run: (feed, context, input) => feed.read(context, input),
});

export const eventHappened = watch({
  name: 'eventHappened',
  summary: 'Hear each event of the workspace that you may see',
  permission: READ_FEED,
  input: NoInput,
  output: FeedEvent,
  service: FeedService,
  present: (feed, context, event) => feed.present(context, event),
});
