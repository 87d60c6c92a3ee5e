import { relation, shape, watch } from '../../../core/index.js';
import { MembersService, Person } from '../../identity/index.js';
import { READ_KNOWLEDGE } from '../../knowledge-base/index.js';
import { ChatChange, ChatCodeInput, ChatMessage } from './chat.dto.js';
import { subjectOf } from './chat.events.js';
import { ChatsService } from './chats.service.js';

export const messageAuthor = relation({
  on: ChatMessage,
  name: 'author',
  summary: 'The person, or whose key the host used',
  type: shape(() => Person),
  optional: true,
  permission: READ_KNOWLEDGE,
  service: MembersService,
  load: (members, context, messages) =>
    members.people(
      context,
      messages.map(({ userId }) => userId),
    ),
});

export const chatChanged = watch({
  name: 'chatChanged',
  summary: "Follow a chat's messages, its branch and whether a host is present",
  permission: READ_KNOWLEDGE,
  input: ChatCodeInput,
  output: ChatChange,
  service: ChatsService,
  requireAccess: (chats, context, { code }) => chats.get(context, code),
  families: ['chat'],
  matches: ({ type, subject }, { code }) => subject === subjectOf(code) && type !== 'chat.opened',
  present: (chats, context, event) => chats.changeOf(context, event),
});
