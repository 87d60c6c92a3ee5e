import { operation } from '../../../core/index.js';
import { READ_CARDS, WRITE_CARDS } from '../permissions.js';
import { QuestionReader } from './question-reader.js';
import {
  AnswerQuestionInput,
  ListQuestionsInput,
  QuestionIdInput,
  RaiseQuestionInput,
  SliceQuestion,
  SliceQuestionPage,
  WithdrawQuestionInput,
} from './questions.dto.js';
import { QuestionsService } from './questions.service.js';

export const listQuestions = operation({
  name: 'questions',
  summary: "List the questions on the workspace's cards, oldest first",
  route: 'GET /questions',
  permission: READ_CARDS,
  input: ListQuestionsInput,
  output: SliceQuestionPage,
  service: QuestionReader,
  run: (questions, context, input) => questions.list(context, input),
});

export const getQuestion = operation({
  name: 'question',
  summary: 'Read a question, with its answer if it has one',
  route: 'GET /questions/{id}',
  permission: READ_CARDS,
  input: QuestionIdInput,
  output: SliceQuestion,
  service: QuestionReader,
  run: (questions, context, { id }) => questions.get(context, id),
});

export const raiseQuestion = operation({
  name: 'raiseQuestion',
  summary: 'Ask a person about a card, which is not ready until they have answered',
  route: 'POST /slices/{id}/questions',
  creates: true,
  permission: WRITE_CARDS,
  input: RaiseQuestionInput,
  output: SliceQuestion,
  service: QuestionsService,
  run: (questions, context, input) => questions.raise(context, input),
});

export const answerQuestion = operation({
  name: 'answerQuestion',
  summary: 'Answer a question. The two become a decision on its card',
  route: 'POST /questions/{id}/answer',
  permission: WRITE_CARDS,
  input: AnswerQuestionInput,
  output: SliceQuestion,
  service: QuestionsService,
  run: (questions, context, input) => questions.answer(context, input),
});

export const withdrawQuestion = operation({
  name: 'withdrawQuestion',
  summary: 'End a question that needs no answer any more',
  route: 'POST /questions/{id}/withdrawal',
  permission: WRITE_CARDS,
  input: WithdrawQuestionInput,
  output: SliceQuestion,
  service: QuestionsService,
  run: (questions, context, input) => questions.withdraw(context, input),
});
