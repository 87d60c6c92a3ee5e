import { Module } from '@nestjs/common';
import type { ModuleApi } from '../../core/index.js';
import { EmbeddersModule } from './embedders/embedders.module.js';
import { SearchIndexer } from './indexing/search-indexer.js';
import { EmbeddingQueue } from './meaning/embedding-queue.js';
import { Meanings } from './meaning/meanings.js';
import { getSearchStatus, search } from './search.operations.js';
import { SearchService } from './search.service.js';
import { SearchSources } from './sources.js';

export const searchApi: ModuleApi = { title: 'Search', operations: [search, getSearchStatus] };

@Module({
  imports: [EmbeddersModule],
  providers: [EmbeddingQueue, Meanings, SearchIndexer, SearchService, SearchSources],
  exports: [Meanings, SearchService],
})
export class SearchModule {}
