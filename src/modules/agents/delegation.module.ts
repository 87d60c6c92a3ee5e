import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../core/index.js';
import { BoardsModule } from '../boards/index.js';
import { SkillsModule } from '../skills/index.js';
import { TURN_EVENTS } from './agents.events.js';
import { LanguageModels } from './models/language-models.js';
import * as modelOperations from './models/models.operations.js';
import { ModelsService } from './models/models.service.js';
import { PersonalRecords } from './personal-records.js';
import { ChatHistory } from './turns/chat-history.js';
import { DelegationService } from './turns/delegation.service.js';
import { MapChat } from './turns/map-chat.js';
import { Places } from './turns/places.js';
import { delegate, readMapChat, stopTurn, turnChanged } from './turns/turns.operations.js';

export const delegationApi: ModuleApi = {
  title: 'Delegation',
  operations: [delegate, stopTurn, readMapChat, ...Object.values(modelOperations)],
  watches: [turnChanged],
  events: TURN_EVENTS,
};

@Module({
  imports: [BoardsModule, SkillsModule],
  providers: [ChatHistory, DelegationService, LanguageModels, MapChat, ModelsService, PersonalRecords, Places],
})
export class DelegationModule {}
