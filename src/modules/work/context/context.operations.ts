import { Field, integer, operation, Optional, text } from '../../../core/index.js';
import { SearchIndexer } from '../../search/index.js';
import { BY_ID_OR_REF, SLICE_NAME } from '../../slices/index.js';
import { READ_WORK } from '../permissions.js';
import { CardContext, DEFAULT_TOKENS } from './card-context.js';

class SliceContextInput {
  @Field(SLICE_NAME, BY_ID_OR_REF) id!: string;
  @Optional(integer({ min: 50 }), `Default ${DEFAULT_TOKENS}`) maxTokens?: number;
}

class SliceContext {
  @Field(text()) markdown!: string;
}

export const getContext = operation({
  name: 'sliceContext',
  summary: 'Read what it takes to start on a card, within a budget of tokens',
  route: 'GET /slices/{id}/context',
  permission: READ_WORK,
  input: SliceContextInput,
  output: SliceContext,
  catchUp: SearchIndexer,
  service: CardContext,
  run: async (cards, context, { id, maxTokens }) => ({ markdown: await cards.markdown(context, id, { maxTokens }) }),
});
