import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../../core/index.js';
import { KnowledgeBaseModule } from '../../knowledge-base/index.js';
import { CHAT_EVENTS } from './chat.events.js';
import * as chatOperations from './chat.operations.js';
import { chatChanged, messageAuthor } from './chat.relations.js';
import { ChatsService } from './chats.service.js';
import { HostingService } from './hosting.service.js';
import { Presence } from './presence.js';

export const chatApi: ModuleApi = {
  title: 'Chat',
  operations: Object.values(chatOperations),
  relations: [messageAuthor],
  watches: [chatChanged],
  events: CHAT_EVENTS,
};

@Module({ imports: [KnowledgeBaseModule], providers: [ChatsService, HostingService, Presence] })
export class ChatModule {}
