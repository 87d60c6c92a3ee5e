import { Module, type DynamicModule } from '@nestjs/common';
import { CoreModule, type ModuleApi } from './core/index.js';
import { boardsApi, BoardsModule } from './modules/boards/index.js';
import { HistoryModule } from './modules/history/index.js';
import { identityApi, IdentityModule } from './modules/identity/index.js';
import { knowledgeApi, KnowledgeBaseModule } from './modules/knowledge-base/index.js';
import { slicesApi, SlicesModule } from './modules/slices/index.js';
import { PlatformModule, type Settings } from './platform/index.js';
import { TransportsModule } from './transports/transports.module.js';

/** Everything that callers can do. The routes, the schema, the contracts and the access test all derive from this. */
export const APIS: readonly ModuleApi[] = [identityApi, boardsApi, slicesApi, knowledgeApi];

@Module({
  imports: [CoreModule, HistoryModule, IdentityModule, BoardsModule, SlicesModule, KnowledgeBaseModule],
})
export class AppModule {
  static register(settings: Settings): DynamicModule {
    return { module: AppModule, imports: [PlatformModule.register(settings), TransportsModule.register(APIS)] };
  }
}
