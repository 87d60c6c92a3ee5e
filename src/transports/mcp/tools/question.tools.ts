import * as slices from '../../../modules/slices/index.js';
import { bylineOf } from '../../../shared/byline.js';
import { SNAKE_CASE, toolsOf } from '../operation-tool.js';
import type { Tool } from '../tool.js';

const tool = toolsOf('cards', SNAKE_CASE);

export const QUESTION_TOOLS: Tool[] = [
  tool({
    name: 'raise_question',
    description: 'Ask a person who is not in this chat. The card waits for the answer.',
    operation: slices.raiseQuestion,
    arguments: { id: { name: 'slice' } },
    reply: (question) => ({
      ...outcome(question),
      to: question.to,
      advice: 'If you hold the card and cannot go on, release it with a handover. Its context will have the answer.',
    }),
  }),
  tool({
    name: 'answer_question',
    description: "Pass on a person's answer, never your own guess.",
    operation: slices.answerQuestion,
    reply: outcome,
  }),
  tool({
    name: 'withdraw_question',
    description: 'End a question of yours that needs no answer.',
    operation: slices.withdrawQuestion,
    destructive: true,
    reply: outcome,
  }),
  tool({
    name: 'list_questions',
    description: 'Questions on cards, with their answers.',
    operation: slices.listQuestions,
    reply: ({ questions, ...page }) => ({ questions: questions.map(questionRow), ...page }),
  }),
];

function outcome({ id, ref, status, relayed }: slices.SliceQuestion): object {
  return { id, ref, status, relayed: relayed || undefined };
}

function questionRow(asked: slices.SliceQuestion): object {
  const { question, options, to, askedBy, answer, closedBy } = asked;
  return {
    ...outcome(asked),
    question,
    options: options.length > 0 ? options : undefined,
    to,
    asked_by: bylineOf(askedBy),
    answer: answer ?? undefined,
    closed_by: closedBy ? bylineOf(closedBy) : undefined,
  };
}
