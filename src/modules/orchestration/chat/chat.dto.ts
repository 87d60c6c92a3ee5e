import {
  boolean,
  choice,
  Field,
  id,
  integer,
  line,
  list,
  Optional,
  Page,
  PageInput,
  shape,
  text,
  time,
} from '../../../core/index.js';
import type { ValueOf } from '../../../core/index.js';
import { USER_ID } from '../../identity/index.js';
import { BRANCH_ID, NODE_KEY } from '../../knowledge-base/index.js';

export const MAX_PIECES = 4;
/** Clients commonly give up on a call after a minute. */
export const MAX_WAIT_SECONDS = 50;

export const CHAT_CODE = id('chat', 'text');
export const TITLE = line(500);
const MESSAGE_TEXT = text({ max: 8000 });
const SIDE = choice('ChatSide', ['person', 'assistant']);
const MESSAGES = list(shape(() => ChatMessage));

export class Chat {
  @Field(CHAT_CODE, 'What an assistant joins it by') code!: string;
  @Field(TITLE) title!: string;
  @Optional(NODE_KEY, 'What it is about; null for the whole knowledge base') node!: string | null;
  @Field(BRANCH_ID, 'Main again once its branch is merged') branch!: string;
  @Field(boolean) hostPresent!: boolean;
  @Field(USER_ID) openedBy!: string;
  @Field(time) createdAt!: string;
}

export class ChatPage extends Page {
  @Field(list(shape(() => Chat)), 'Newest first') chats!: Chat[];
}

export class ShownPiece {
  @Field(NODE_KEY) node!: string;
  @Field(BRANCH_ID, 'Where the chat was at the time') branch!: string;
  @Field(TITLE, "The node's title") title!: string;
  @Optional(TITLE, "The section's title; null for the whole node") section!: string | null;
  @Optional(line(100), "The section's number at the time") number!: string | null;
}

export class ChatMessage {
  @Field(integer(), 'Counts from 1 in each chat') seq!: number;
  @Field(SIDE) from!: ValueOf<typeof SIDE>;
  @Field(MESSAGE_TEXT) text!: string;
  @Field(list(shape(() => ShownPiece))) show!: ShownPiece[];
  @Field(USER_ID, 'The person, or whose key the host used') userId!: string;
  @Field(time) at!: string;
}

export class ChatMessagePage extends Page {
  @Field(MESSAGES, 'Oldest first') messages!: ChatMessage[];
}

export class JoinedChat {
  @Field(shape(() => Chat)) chat!: Chat;
  @Field(text(), 'How to host it, in markdown') guidance!: string;
  @Field(MESSAGES, 'The end of the conversation, oldest first') messages!: ChatMessage[];
  @Field(integer(), 'How many messages come before those') earlier!: number;
}

export class ChatDelivery {
  @Field(MESSAGES, 'Empty when none came in time') messages!: ChatMessage[];
  @Optional(BRANCH_ID, 'With messages, where the chat is now') branch?: string;
}

export class ChatChange {
  @Field(line(100), 'chat.asked, chat.answered, chat.moved, chat.joined or chat.lapsed') type!: string;
  @Field(shape(() => Chat), 'As it is now') chat!: Chat;
  @Optional(shape(() => ChatMessage), 'What was asked or answered') message?: ChatMessage;
}

export class OpenChatInput {
  @Field(TITLE) title!: string;
  @Optional(NODE_KEY, 'What it is about; by default, the whole knowledge base') node?: string;
  @Optional(BRANCH_ID, 'By default, main') branch?: string;
}

export class ChatCodeInput {
  @Field(CHAT_CODE) code!: string;
}

export class ChatMessagesInput extends PageInput {
  @Field(CHAT_CODE) code!: string;
}

export class MoveChatInput extends ChatCodeInput {
  @Optional(BRANCH_ID, 'By default, main') branch?: string;
}

export class SendChatMessageInput extends ChatCodeInput {
  @Field(MESSAGE_TEXT, 'Markdown') text!: string;
}

export class PieceInput {
  @Field(NODE_KEY, 'source/kind/id') node!: string;
  @Optional(TITLE, 'A title or a number such as 1.2; by default, the whole node') section?: string;
}

export class SayInChatInput extends SendChatMessageInput {
  @Optional(
    list(
      shape(() => PieceInput),
      { max: MAX_PIECES },
    ),
    'What to show beside the text',
  )
  show?: PieceInput[];
}

export class WaitInChatInput extends ChatCodeInput {
  @Optional(integer({ max: MAX_WAIT_SECONDS }), `In seconds; by default ${MAX_WAIT_SECONDS}`) timeout?: number;
}
