import { Injectable } from '@nestjs/common';
import { Extends, NOW, quote, Refusal, type Context } from '../../../core/index.js';
import { MemberGrants, MembersService } from '../../identity/index.js';
import { insertActivity } from '../activity/activity.repository.js';
import type { SliceSummary } from '../cards/slices.dto.js';
import { Claims } from '../claims/claims.js';
import { sliceEvent } from '../slices.events.js';
import { announce, announceAll } from './question-events.js';
import { QuestionReader } from './question-reader.js';
import { asDecision, requireMayMove } from './question-rules.js';
import { QuestionEntity } from './question.entity.js';
import { QUESTION_LIMITS } from './questions.dto.js';
import type { AnswerQuestionInput, RaiseQuestionInput, SliceQuestion, WithdrawQuestionInput } from './questions.dto.js';
import { readdressStranded } from './questions.repository.js';

type Ending = Pick<QuestionEntity, 'answer' | 'decisionId'> & { status: 'answered' | 'withdrawn' };

/** A question is written under its card's lock. Like a note, it needs no claim, and leaves any claim as it is. */
@Injectable()
@Extends(MemberGrants)
export class QuestionsService implements MemberGrants {
  constructor(
    private readonly claims: Claims,
    private readonly members: MembersService,
    private readonly reader: QuestionReader,
  ) {}

  /** A repeat of a question that is still open returns that one, so that a retry asks nobody twice. */
  async raise(context: Context, input: RaiseQuestionInput): Promise<SliceQuestion> {
    const { db, actor } = context;
    const card = await this.claims.lock(context, input.id);
    if (input.claim) await this.claims.authorizeWrite(context, card, input.claim);
    if (card.status !== 'open')
      throw new Refusal('refused', `${card.ref} is ${card.status}. Ask on an open card, or add a note to this one.`);
    const asked = {
      sliceId: card.id,
      question: input.question.trim(),
      toId: await this.recipient(context, card, input.to),
      status: 'open' as const,
    };
    const same = await db.table(QuestionEntity).findOneBy(asked);
    if (same) return this.reader.get(context, same.id);
    if (card.waitingFor.length >= QUESTION_LIMITS.open) {
      throw new Refusal(
        'refused',
        `${card.ref} already has ${QUESTION_LIMITS.open} open questions. Wait for an answer, or withdraw one.`,
      );
    }
    const row = await db.table(QuestionEntity).insertOne({
      ...asked,
      options: [...new Set(input.options)],
      workspaceId: actor.workspace.id,
      askerId: actor.userId,
      askerKeyId: actor.key.id,
    });
    await insertActivity(context, { sliceId: card.id, kind: 'change', body: `Asked ${quote(row.question)}.` });
    announce(context, 'raised', card, row);
    return this.reader.get(context, row.id);
  }

  async answer(context: Context, { id, answer: given }: AnswerQuestionInput): Promise<SliceQuestion> {
    const [card, question] = await this.lockToEnd(context, id, 'answered');
    const answer = given.trim();
    const body = asDecision(question, answer, context.actor);
    const { id: decisionId } = await insertActivity(context, { sliceId: card.id, kind: 'decision', body });
    context.emit(sliceEvent('slice.decision_added', card, { activityId: decisionId }));
    return this.end(context, card, id, { status: 'answered', answer, decisionId });
  }

  async withdraw(context: Context, { id, reason }: WithdrawQuestionInput): Promise<SliceQuestion> {
    const [card, { question }] = await this.lockToEnd(context, id, 'withdrawn');
    const body = `Withdrew the question ${quote(question)}${reason ? `: ${reason}` : '.'}`;
    await insertActivity(context, { sliceId: card.id, kind: 'change', body });
    return this.end(context, card, id, { status: 'withdrawn', answer: null, decisionId: null });
  }

  withdrawFrom(context: Context): Promise<void> {
    return readdress(context);
  }

  demote(context: Context): Promise<void> {
    return readdress(context);
  }

  private async recipient(context: Context, { assigneeId }: SliceSummary, to?: string): Promise<string> {
    const wanted = to === undefined ? assigneeId : (await this.members.named(context, to, 'to')).userId;
    if (wanted && (await this.members.get(context, wanted)).role !== 'viewer') return wanted;
    if (to === undefined) return context.actor.userId;
    throw new Refusal('refused', `\`to\` ${quote(to)} is a viewer, and so cannot answer. Ask an editor or an admin.`);
  }

  private async lockToEnd(
    context: Context,
    id: number,
    status: Ending['status'],
  ): Promise<[SliceSummary, SliceQuestion]> {
    const card = await this.claims.lock(context, String((await this.reader.get(context, id)).sliceId));
    const question = await this.reader.get(context, id);
    if (question.closedBy) {
      const outcome = question.answer === null ? 'withdrawn' : `answered with ${quote(question.answer)}`;
      throw new Refusal(
        'conflict',
        `Question ${id} was already ${outcome}. To say more, add a decision to ${card.ref}.`,
      );
    }
    requireMayMove(context.actor, question, { status: 'open' }, { status });
    return [card, question];
  }

  private async end(context: Context, card: SliceSummary, id: number, ending: Ending): Promise<SliceQuestion> {
    const { db, actor } = context;
    const closing = { closerId: actor.userId, closerKeyId: actor.key.id, closedAt: NOW };
    const [row] = await db.table(QuestionEntity).updateWhere({ id }, { ...ending, ...closing });
    announce(context, ending.status, card, row!);
    return this.reader.get(context, id);
  }
}

/** It stays out of history, because no undo could give a question back to someone who cannot answer it. */
export async function readdress(context: Context): Promise<void> {
  const rows = await context.unrecorded(() => readdressStranded(context));
  await announceAll(
    context,
    rows.map((row) => ['readdressed', row]),
  );
}
