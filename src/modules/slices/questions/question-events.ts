import type { Context } from '../../../core/index.js';
import { findSummaries } from '../cards/slices.repository.js';
import { sliceEvent, type SliceEvent } from '../slices.events.js';
import type { QuestionEntity } from './question.entity.js';

export type QuestionVerb = 'raised' | 'answered' | 'withdrawn' | 'readdressed';

export function announce(context: Context, verb: QuestionVerb, card: SliceEvent, row: QuestionEntity): void {
  const { id: questionId, question, options, toId, askerId, answer } = row;
  context.emit(sliceEvent(`slice.question_${verb}`, card, { questionId, question, options, toId, askerId, answer }));
}

/** For questions whose cards are not at hand. */
export async function announceAll(context: Context, news: [QuestionVerb, QuestionEntity][]): Promise<void> {
  if (news.length === 0) return;
  const names = news.map(([, { sliceId }]) => String(sliceId));
  const cards = new Map((await findSummaries(context, names)).map((card) => [card.id, card]));
  for (const [verb, row] of news) announce(context, verb, cards.get(row.sliceId)!, row);
}
