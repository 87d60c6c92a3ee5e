import { longOperation, operation, PageInput, type Permission } from '../../../core/index.js';
import { READ_KNOWLEDGE } from '../../knowledge-base/index.js';
import {
  Chat,
  ChatCodeInput,
  ChatDelivery,
  ChatMessage,
  ChatMessagePage,
  ChatMessagesInput,
  ChatPage,
  JoinedChat,
  MoveChatInput,
  OpenChatInput,
  SayInChatInput,
  SendChatMessageInput,
  WaitInChatInput,
} from './chat.dto.js';
import { ChatsService } from './chats.service.js';
import { HostingService } from './hosting.service.js';

/** Talking changes no knowledge, so viewers may. `lockChat` keeps them to their own chats. */
const TAKE_PART: Permission = READ_KNOWLEDGE;
const SPEAK_AS_PERSON: Permission = { ...TAKE_PART, reach: 'full' };

export const listChats = operation({
  name: 'chats',
  summary: "List the workspace's chats, newest first",
  route: 'GET /chats',
  permission: READ_KNOWLEDGE,
  input: PageInput,
  output: ChatPage,
  service: ChatsService,
  run: (chats, context, input) => chats.list(context, input),
});

export const getChat = operation({
  name: 'chat',
  summary: "Read a chat's subject, its branch and whether a host is present",
  route: 'GET /chats/{code}',
  permission: READ_KNOWLEDGE,
  input: ChatCodeInput,
  output: Chat,
  service: ChatsService,
  run: (chats, context, { code }) => chats.get(context, code),
});

export const listChatMessages = operation({
  name: 'chatMessages',
  summary: 'Read a conversation, oldest first',
  route: 'GET /chats/{code}/messages',
  permission: READ_KNOWLEDGE,
  input: ChatMessagesInput,
  output: ChatMessagePage,
  service: ChatsService,
  run: (chats, context, input) => chats.messages(context, input),
});

export const openChat = operation({
  name: 'openChat',
  summary: 'Open a chat about a node or the whole knowledge base',
  route: 'POST /chats',
  creates: true,
  permission: SPEAK_AS_PERSON,
  input: OpenChatInput,
  output: Chat,
  service: ChatsService,
  run: (chats, context, input) => chats.open(context, input),
});

export const sendChatMessage = operation({
  name: 'sendChatMessage',
  summary: "Write to a chat's host",
  route: 'POST /chats/{code}/messages',
  creates: true,
  permission: SPEAK_AS_PERSON,
  input: SendChatMessageInput,
  output: ChatMessage,
  service: ChatsService,
  run: (chats, context, input) => chats.send(context, input),
});

export const moveChat = operation({
  name: 'moveChat',
  summary: 'Put a chat on a branch, or back on main',
  route: 'PUT /chats/{code}/branch',
  permission: TAKE_PART,
  input: MoveChatInput,
  output: Chat,
  service: ChatsService,
  run: (chats, context, input) => chats.move(context, input),
});

export const joinChat = operation({
  name: 'joinChat',
  summary: 'Start hosting a chat',
  route: 'POST /chats/{code}/join',
  permission: TAKE_PART,
  input: ChatCodeInput,
  output: JoinedChat,
  service: HostingService,
  run: (hosting, context, { code }) => hosting.join(context, code),
});

export const waitInChat = longOperation({
  name: 'waitInChat',
  summary: "As host, wait for the person's new messages; each is returned once",
  route: 'POST /chats/{code}/wait',
  permission: TAKE_PART,
  input: WaitInChatInput,
  output: ChatDelivery,
  service: HostingService,
  runInSteps: (hosting, steps, input) => hosting.wait(steps, input),
});

export const sayInChat = operation({
  name: 'sayInChat',
  summary: 'As host, reply, and show nodes or sections of them',
  route: 'POST /chats/{code}/replies',
  creates: true,
  permission: TAKE_PART,
  input: SayInChatInput,
  output: ChatMessage,
  service: HostingService,
  run: (hosting, context, input) => hosting.say(context, input),
});
