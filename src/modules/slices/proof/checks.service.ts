import { Injectable } from '@nestjs/common';
import { Extends, quote, Refusal, type Context } from '../../../core/index.js';
import { RequiredChecksFollower } from '../../identity/index.js';
import { insertActivity } from '../activity/activity.repository.js';
import type { SliceSummary } from '../cards/slices.dto.js';
import { findSummary } from '../cards/slices.repository.js';
import { lockArrangement } from '../ranking.js';
import { sliceEvent } from '../slices.events.js';
import { checkEvents, type CheckStep } from './check-events.js';
import { describeResult, mayDisplace, requireMayWithdraw } from './check-rules.js';
import { findChecks, judgeAgain, settleChecks } from './checks.repository.js';
import {
  MAX_CHECKS,
  type ReportCheckInput,
  type ReportedCheck,
  type SliceCheck,
  type WithdrawCheckInput,
} from './proof.dto.js';
import { CheckEntity } from './proof.entity.js';

/** A check needs no claim: CI reports on a card while an assistant holds it. */
@Injectable()
@Extends(RequiredChecksFollower)
export class ChecksService implements RequiredChecksFollower {
  async report(context: Context, input: ReportCheckInput): Promise<ReportedCheck> {
    const { db, actor } = context;
    if (input.url !== undefined && !URL.canParse(input.url)) {
      throw new Refusal('invalid', `\`url\` must be an http or https link, not ${quote(input.url)}.`);
    }
    const card = await findSummary(context, input.id, { lock: true });
    const checks = await findChecks(context, [card.id]);
    const standing = checks.find(({ name }) => name === input.name);
    const report = reportOf(context, card.id, input);
    const line = `The check ${describeResult(report)}`;
    if (standing && !mayDisplace(actor, standing)) {
      const notice = `The report by ${quote(standing.author.keyName)} stands, since an assistant's does not replace it.`;
      const entry = await context.unrecorded(() => log(context, card, `${line}. ${notice}`));
      context.emit(sliceEvent('slice.activity_added', card, { activityId: entry.id }));
      return { ...standing, slice: card, notice };
    }
    if (!standing) requireRoom(context, card, checks);
    await db.table(CheckEntity).insertMany([report], 'replace');
    const slice = await this.settle(context, card, `${line}.`, { from: standing ?? null, to: report });
    const stored = (await findChecks(context, [card.id])).find(({ name }) => name === input.name)!;
    return { ...stored, slice };
  }

  async withdraw(context: Context, { id, name }: WithdrawCheckInput): Promise<SliceSummary> {
    const card = await findSummary(context, id, { lock: true });
    const checks = context.db.table(CheckEntity);
    const check = await checks.findOneBy({ sliceId: card.id, name });
    if (!check)
      throw new Refusal(
        'not_found',
        `${card.ref} has no check with the \`name\` ${quote(name)}. Read the card for its checks.`,
      );
    requireMayWithdraw(context.actor, check);
    await checks.delete({ sliceId: card.id, name });
    return this.settle(context, card, `Withdrew the check ${quote(name)}.`, { from: check, to: null });
  }

  async followRequiredChecks(context: Context): Promise<void> {
    await lockArrangement(context);
    for (const card of await judgeAgain(context)) {
      context.emit(sliceEvent('slice.updated', card, { fields: ['stage'] }));
      if (card.stage === 'ready_to_ship') context.emit(sliceEvent('slice.ready_to_ship', card));
    }
  }

  private async settle(context: Context, before: SliceSummary, line: string, step: CheckStep): Promise<SliceSummary> {
    const [card] = await settleChecks(context, [before.id]);
    await log(context, before, line);
    for (const event of checkEvents(before, card!, [step])) context.emit(event);
    return card!;
  }
}

function reportOf({ actor }: Context, sliceId: number, input: ReportCheckInput): CheckEntity {
  const { name, status, commit, url = null, summary = null } = input;
  const author = { authorId: actor.userId, keyId: actor.key.id, keyKind: actor.key.kind };
  const at = new Date().toISOString();
  return { sliceId, name, status, commit: commit?.toLowerCase() ?? null, url, summary, ...author, at };
}

/** Assistants' checks count apart from the rest, so that an assistant cannot leave no room for a failure from CI. */
function requireRoom({ actor }: Context, { ref }: SliceSummary, checks: SliceCheck[]): void {
  const alike = checks.filter(({ keyKind }) => (keyKind === 'assistant') === (actor.key.kind === 'assistant'));
  if (alike.length < MAX_CHECKS) return;
  throw new Refusal(
    'too_large',
    `${ref} has ${MAX_CHECKS} such checks already. Use one of their names, or withdraw one.`,
  );
}

function log(context: Context, { id }: SliceSummary, body: string): Promise<{ id: number }> {
  return insertActivity(context, { sliceId: id, kind: 'change', body });
}
