import { Module, type OnModuleInit } from '@nestjs/common';
import { KnowledgeBaseModule, WorkItems } from '../../knowledge-base/index.js';
import { OrchestrationModule, WaitingMerges } from '../../orchestration/index.js';
import { SlicesModule } from '../../slices/index.js';
import { WorkModule } from '../work.module.js';
import { CardHolds } from './card-holds.js';
import { CardWork } from './card-work.js';

/** Makes cards work items, without the knowledge base or the cards knowing of each other. */
@Module({
  imports: [KnowledgeBaseModule, OrchestrationModule, SlicesModule, WorkModule],
  providers: [CardHolds, CardWork],
})
export class CardWorkModule implements OnModuleInit {
  constructor(
    private readonly workItems: WorkItems,
    private readonly waitingMerges: WaitingMerges,
    private readonly cards: CardWork,
  ) {}

  onModuleInit(): void {
    this.workItems.register(this.cards);
    this.waitingMerges.wakeOn(['slice.shipped', 'slice.dropped']);
  }
}
