import { longRead, NoInput, operation, type Permission } from '../../core/index.js';
import { SearchIndexer } from './indexing/search-indexer.js';
import { SearchInput, SearchResults, SearchStatus } from './search.dto.js';
import { SearchService } from './search.service.js';

const SEARCH: Permission = { role: 'viewer', reach: 'workspace', toolset: 'work' };

export const search = longRead({
  name: 'search',
  summary: 'Search blocks, cards and knowledge together',
  route: 'GET /search',
  permission: SEARCH,
  input: SearchInput,
  output: SearchResults,
  catchUp: SearchIndexer,
  service: SearchService,
  gather: (service, context, input) => service.beginSearch(context, input),
});

export const getSearchStatus = operation({
  name: 'searchStatus',
  summary: 'Say how much is indexed, and by which model',
  route: 'GET /search/status',
  permission: SEARCH,
  input: NoInput,
  output: SearchStatus,
  catchUp: SearchIndexer,
  service: SearchService,
  run: (service, context) => service.status(context),
});
