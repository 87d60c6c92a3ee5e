import { operation } from '../../../core/index.js';
import { SearchIndexer } from '../../search/index.js';
import { READ_BRANCH } from '../permissions.js';
import { BlockHits, SearchBlocksInput } from './block-search.dto.js';
import { BlockSearch } from './block-search.js';

export const searchBlocks = operation({
  name: 'searchBlocks',
  summary: 'Search the blocks of your maps',
  route: 'GET /search/blocks',
  permission: READ_BRANCH,
  input: SearchBlocksInput,
  output: BlockHits,
  catchUp: SearchIndexer,
  service: BlockSearch,
  prepare: (blocks, { query }) => blocks.meaningOf(query),
  run: (blocks, context, input, meaning) => blocks.search(context, input, meaning),
});
