import { Module, type DynamicModule, type OnModuleInit } from '@nestjs/common';
import { CoreModule, type ModuleApi } from './core/index.js';
import { delegationApi, DelegationModule, rosterApi, RosterModule } from './modules/agents/index.js';
import { boardsApi, BoardsModule } from './modules/boards/index.js';
import { graphApi, GraphModule } from './modules/graph/index.js';
import { HistoryModule } from './modules/history/index.js';
import { identityApi, IdentityModule, RestoredAccess } from './modules/identity/index.js';
import { ItemsModule } from './modules/items/index.js';
import { knowledgeApi, KnowledgeBaseModule } from './modules/knowledge-base/index.js';
import { notificationsApi, NotificationsModule } from './modules/notifications/index.js';
import { chatApi, ChatModule, orchestrationApi, OrchestrationModule } from './modules/orchestration/index.js';
import { ReadingsModule } from './modules/readings/index.js';
import { githubApi, GithubModule, repositoriesApi, RepositoriesModule } from './modules/repositories/index.js';
import { searchApi, SearchModule } from './modules/search/index.js';
import { skillsApi, SkillsModule } from './modules/skills/index.js';
import { slicesApi, SlicesModule } from './modules/slices/index.js';
import { transferApi, TransferModule } from './modules/transfer/index.js';
import { CardWorkModule, undoApi, UndoModule, workApi, WorkModule } from './modules/work/index.js';
import { PlatformModule, type Settings } from './platform/index.js';
import { TransportsModule } from './transports/transports.module.js';

/** Everything that callers can do. The routes, the schema, the contracts and the access test all derive from this. */
export const APIS: readonly ModuleApi[] = [
  identityApi,
  boardsApi,
  graphApi,
  skillsApi,
  delegationApi,
  rosterApi,
  slicesApi,
  knowledgeApi,
  repositoriesApi,
  githubApi,
  orchestrationApi,
  chatApi,
  notificationsApi,
  searchApi,
  workApi,
  undoApi,
  transferApi,
];

// Lower modules come first. Extensions run in this order, and an undo takes its locks in it.
@Module({
  imports: [
    CoreModule.register([IdentityModule, HistoryModule, ReadingsModule], APIS),
    HistoryModule,
    IdentityModule,
    ItemsModule,
    SearchModule,
    BoardsModule,
    GraphModule,
    SkillsModule,
    DelegationModule,
    RosterModule,
    KnowledgeBaseModule,
    OrchestrationModule,
    SlicesModule,
    RepositoriesModule,
    GithubModule,
    ChatModule,
    NotificationsModule,
    WorkModule,
    CardWorkModule,
    UndoModule,
    TransferModule,
  ],
})
export class AppModule implements OnModuleInit {
  constructor(private readonly restoredAccess: RestoredAccess) {}

  static register(settings: Settings): DynamicModule {
    return { module: AppModule, imports: [PlatformModule.register(settings), TransportsModule.register(APIS)] };
  }

  /** The root's hook runs after every other module's, and before any job, bot or call. */
  onModuleInit(): Promise<void> {
    return this.restoredAccess.endWhatHadEnded();
  }
}
