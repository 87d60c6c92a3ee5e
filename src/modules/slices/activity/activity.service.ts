import { Injectable } from '@nestjs/common';
import { DEFAULT_PAGE_SIZE, expectVersion, fetchLongPage, manyForEach } from '../../../core/index.js';
import { Refusal, requirePersonIfReserved, type Context } from '../../../core/index.js';
import { findSummary } from '../cards/slices.repository.js';
import { Claims } from '../claims/claims.js';
import { sliceEvent } from '../slices.events.js';
import type {
  ActivityKind,
  AppendActivityInput,
  ListActivityInput,
  NewSliceActivity,
  SliceActivity,
  SliceActivityPage,
  WithdrawDecisionInput,
} from './activity.dto.js';
import { ActivityEntity } from './activity.entity.js';
import { findActivity, findEntry, findLatestActivity, insertActivity } from './activity.repository.js';

@Injectable()
export class ActivityService {
  constructor(private readonly claims: Claims) {}

  async list(context: Context, input: ListActivityInput): Promise<SliceActivityPage> {
    const slice = await findSummary(context, input.id);
    const { rows, cursor } = await fetchLongPage(
      input,
      0,
      ({ id }: SliceActivity) => id,
      (afterId, limit) => findActivity(context, slice.id, { kind: input.kind, afterId, limit }),
    );
    return { activity: rows, cursor };
  }

  /** Returns the latest entries of each card, oldest first. */
  async latest(context: Context, sliceIds: readonly number[], kind?: ActivityKind): Promise<SliceActivity[][]> {
    const entries = await findLatestActivity(context, sliceIds, { kind, limit: DEFAULT_PAGE_SIZE });
    return manyForEach(sliceIds, entries, (entry) => entry.sliceId);
  }

  /** Logs something that happened to the card elsewhere, such as a merge of its branch. */
  async log(context: Context, sliceId: number, text: string): Promise<void> {
    const slice = await findSummary(context, String(sliceId), { lock: true });
    const entry = await context.unrecorded(() => insertActivity(context, { sliceId, kind: 'change', body: text }));
    context.emit(sliceEvent('slice.activity_added', slice, { activityId: entry.id }));
  }

  /** Leaves the card's version alone: an addition overwrites nothing, and should not fail someone's edit. */
  async append(context: Context, kind: 'note' | 'decision', input: AppendActivityInput): Promise<NewSliceActivity> {
    const slice = await findSummary(context, input.id, { lock: true });
    if (kind === 'decision' || input.claim) await this.claims.authorizeWrite(context, slice, input.claim);
    expectVersion(slice.ref, slice.version, input.version);
    const entry = await insertActivity(context, { sliceId: slice.id, kind, body: input.body });
    context.emit(sliceEvent(`slice.${kind}_added`, slice, { activityId: entry.id }));
    return { ...entry, slice };
  }

  async withdraw(
    context: Context,
    { decision: id, reason, ...input }: WithdrawDecisionInput,
  ): Promise<NewSliceActivity> {
    const slice = await findSummary(context, input.id, { lock: true });
    await this.claims.authorizeWrite(context, slice, input.claim);
    expectVersion(slice.ref, slice.version, input.version);
    const entry = await findEntry(context, slice.id, id);
    if (entry?.kind === 'withdrawn') throw new Refusal('refused', `\`decision\` ${id} is already withdrawn.`);
    if (entry?.kind !== 'decision') {
      throw new Refusal('not_found', `\`decision\` ${id} is not a decision of ${slice.ref}. Read the card for its id.`);
    }
    if (!entry.byAssistant) requirePersonIfReserved(context.actor, "withdraw a person's decision");
    await context.db.table(ActivityEntity).update({ id }, { kind: 'withdrawn' });
    const body = reason ? `Withdrew a decision: ${reason}` : 'Withdrew a decision.';
    await insertActivity(context, { sliceId: slice.id, kind: 'change', body });
    context.emit(sliceEvent('slice.decision_withdrawn', slice, { activityId: id }));
    return { ...entry, kind: 'withdrawn', slice };
  }
}
