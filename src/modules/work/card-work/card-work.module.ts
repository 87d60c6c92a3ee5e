import { Module } from '@nestjs/common';
import { ItemsModule } from '../../items/index.js';
import { KnowledgeBaseModule } from '../../knowledge-base/index.js';
import { OrchestrationModule } from '../../orchestration/index.js';
import { SlicesModule } from '../../slices/index.js';
import { WorkModule } from '../work.module.js';
import { CardHolds } from './card-holds.js';
import { CardWork } from './card-work.js';

/** Makes cards work items, without the knowledge base or the cards knowing of each other. */
@Module({
  imports: [ItemsModule, KnowledgeBaseModule, OrchestrationModule, SlicesModule, WorkModule],
  providers: [CardHolds, CardWork],
})
export class CardWorkModule {}
