import { longRead } from '../../../core/index.js';
import { SearchIndexer } from '../../search/index.js';
import { READ_BRANCH } from '../permissions.js';
import { BlockHits, SearchBlocksInput } from './block-search.dto.js';
import { BlockSearch } from './block-search.js';

export const searchBlocks = longRead({
  name: 'searchBlocks',
  summary: 'Search the blocks of your maps',
  route: 'GET /search/blocks',
  permission: READ_BRANCH,
  input: SearchBlocksInput,
  output: BlockHits,
  catchUp: SearchIndexer,
  service: BlockSearch,
  gather: (blocks, context, input) => blocks.search(context, input),
});
