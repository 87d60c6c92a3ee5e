// Who may take a question from one state to another. Edits and undos both ask here.
import { isAssistant, Refusal, requirePersonIfReserved, type Actor } from '../../../core/index.js';
import type { QuestionEntity } from './question.entity.js';
import type { SliceQuestion } from './questions.dto.js';

type State = Pick<QuestionEntity, 'status'>;

/** A null state is a question that does not exist. */
export function requireMayMove(actor: Actor, question: SliceQuestion, from: State | null, to: State | null): void {
  if (from?.status === to?.status) return;
  if (to?.status === 'answered') requirePersonIfReserved(actor, 'answer a question');
  if (from?.status === 'answered') requirePersonIfReserved(actor, 'take back an answer');
  const endsUnanswered = from?.status === 'open' && to?.status !== 'answered';
  const { askedBy } = question;
  const isOwn = askedBy.byAssistant && askedBy.userId === actor.userId;
  if (endsUnanswered && isAssistant(actor) && !isOwn) {
    throw new Refusal(
      'forbidden',
      `Question ${question.id} is not yours, so only a person may withdraw it. Add a note if it no longer matters.`,
    );
  }
}

/** The options are included because an answer may only point to one, as "the second" does. */
export function asDecision({ question, options }: SliceQuestion, answer: string, actor: Actor): string {
  return [
    `Question: ${question}`,
    ...(options.length > 0 && !options.includes(answer) ? [`Options: ${options.join(' | ')}`] : []),
    `Answer${isAssistant(actor) ? ' (relayed by an assistant)' : ''}: ${answer}`,
  ].join('\n\n');
}
