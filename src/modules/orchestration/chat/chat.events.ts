import { event, Field, integer, type Context, type Events as AllEvents, type EventsOf } from '../../../core/index.js';
import { BRANCH_ID } from '../../knowledge-base/index.js';
import { CHAT_CODE, TITLE } from './chat.dto.js';

class ChatEvent {
  @Field(CHAT_CODE) code!: string;
}

class ChatOpenedEvent extends ChatEvent {
  @Field(TITLE) title!: string;
}

class ChatMovedEvent extends ChatEvent {
  @Field(BRANCH_ID) branch!: string;
}

class ChatMessageEvent extends ChatEvent {
  @Field(integer(), "The message's number in its chat") seq!: number;
}

export const CHAT_EVENTS = {
  'chat.opened': event(ChatOpenedEvent, 'A chat was opened'),
  'chat.moved': event(ChatMovedEvent, 'A chat was put on a branch, or back on main'),
  'chat.asked': event(ChatMessageEvent, 'A person wrote in a chat'),
  'chat.answered': event(ChatMessageEvent, "A chat's host replied"),
  'chat.joined': event(ChatEvent, 'A host came to a chat that had none'),
  'chat.lapsed': event(ChatEvent, "A chat's host has not called for two minutes"),
};

declare module '../../../core/events.js' {
  interface Events extends EventsOf<typeof CHAT_EVENTS> {}
}

export function subjectOf(code: string): string {
  return `chat:${code.toLowerCase()}`;
}

export function announce<Type extends keyof typeof CHAT_EVENTS>(
  context: Context,
  type: Type,
  data: AllEvents[Type],
): void {
  context.emit<Type>({ type, subject: subjectOf(data.code), data });
}
