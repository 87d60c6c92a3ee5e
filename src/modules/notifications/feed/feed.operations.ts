import { operation } from '../../../core/index.js';
import { READ_FEED } from '../permissions.js';
import { FeedPage, ReadFeedInput } from './feed.dto.js';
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
