import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../../core/index.js';
import { BoardsModule } from '../../boards/index.js';
import { IdentityModule } from '../../identity/index.js';
import { BOT_EVENTS } from '../agents.events.js';
import { BotConversation } from './bots/bot-conversation.js';
import { BotLeases } from './bots/bot-leases.js';
import { BotSupervisor } from './bots/bot-supervisor.js';
import * as botOperations from './bots/bots.operations.js';
import { BotsService } from './bots/bots.service.js';
import { listAgents } from './roster.operations.js';
import { RosterService } from './roster.service.js';

export const rosterApi: ModuleApi = {
  title: 'Agents',
  operations: [listAgents, ...Object.values(botOperations)],
  events: BOT_EVENTS,
};

@Module({
  imports: [BoardsModule, IdentityModule],
  providers: [BotConversation, BotLeases, BotsService, BotSupervisor, RosterService],
})
export class RosterModule {}
