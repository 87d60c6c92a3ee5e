import { DEFAULT_PAGE_SIZE, list, oneForEach, relation, shape, type Relation } from '../../../core/index.js';
import { SliceReader } from '../cards/slice-reader.js';
import { SliceBase, SliceSummary } from '../cards/slices.dto.js';
import { READ_CARDS } from '../permissions.js';
import { QuestionReader } from './question-reader.js';
import { SliceQuestion } from './questions.dto.js';

export const QUESTION_RELATIONS: Relation[] = [
  relation({
    on: SliceBase,
    name: 'questions',
    summary: `Its open questions and its latest others, ${DEFAULT_PAGE_SIZE} at most, oldest first`,
    type: list(shape(() => SliceQuestion)),
    permission: READ_CARDS,
    service: QuestionReader,
    load: (questions, context, cards) => questions.ofCards(context, cards),
  }),
  relation({
    on: SliceQuestion,
    name: 'slice',
    summary: 'The card that it is about',
    type: shape(() => SliceSummary),
    permission: READ_CARDS,
    service: SliceReader,
    load: async (reader, context, questions) => {
      const ids = questions.map(({ sliceId }) => sliceId);
      return oneForEach(ids, await reader.summaries(context, ids.map(String)), ({ id }) => id);
    },
  }),
];
