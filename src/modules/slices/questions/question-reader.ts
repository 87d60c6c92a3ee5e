import { Injectable } from '@nestjs/common';
import { cutPage, DEFAULT_PAGE_SIZE, manyForEach, pageSize, Refusal, resumeAfter } from '../../../core/index.js';
import type { Context } from '../../../core/index.js';
import { MembersService } from '../../identity/index.js';
import { findSummary } from '../cards/slices.repository.js';
import type { ListQuestionsInput, SliceQuestion, SliceQuestionPage } from './questions.dto.js';
import { countQuestions, findOfCards, findQuestions, type QuestionFilter } from './questions.repository.js';

@Injectable()
export class QuestionReader {
  constructor(private readonly members: MembersService) {}

  async get(context: Context, id: number): Promise<SliceQuestion> {
    const [question] = await findQuestions(context, { ids: [id] }, { limit: 1 });
    if (question) return question;
    throw new Refusal(
      'not_found',
      `\`id\` ${id} is not a question of ${context.actor.workspace.slug}. A card's row has the ids of its open questions.`,
    );
  }

  async list(context: Context, input: ListQuestionsInput): Promise<SliceQuestionPage> {
    const { status = 'open', slice, to } = input;
    const sliceId = slice === undefined ? undefined : (await findSummary(context, slice, { argument: 'slice' })).id;
    const filter = { status, sliceId, toId: to && (await this.members.named(context, to, 'to')).userId };
    const [afterId] = resumeAfter(input, [0] as [number]);
    const found = await findQuestions(context, filter, { afterId, limit: pageSize(input) + 1 });
    const { rows, cursor } = cutPage(found, input, ({ id }) => [id]);
    return { questions: rows, total: await countQuestions(context, filter), cursor };
  }

  /** Returns the newest that match, and how many do. */
  async newest(context: Context, filter: QuestionFilter, limit: number): Promise<SliceQuestionPage> {
    const questions = await findQuestions(context, filter, { limit, newestFirst: true });
    return { questions, total: questions.length < limit ? questions.length : await countQuestions(context, filter) };
  }

  /** Returns each card's open questions and its latest others, oldest first. */
  async ofCards(context: Context, cards: readonly { id: number }[]): Promise<SliceQuestion[][]> {
    const ids = cards.map(({ id }) => id);
    return manyForEach(ids, await findOfCards(context, ids, DEFAULT_PAGE_SIZE), ({ sliceId }) => sliceId);
  }
}
