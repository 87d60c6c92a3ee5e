import { Injectable } from '@nestjs/common';
import { cutPage, DEFAULT_PAGE_SIZE, expectVersion, manyForEach, pageSize, resumeAfter } from '../../../core/index.js';
import type { Context } from '../../../core/index.js';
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
} from './activity.dto.js';
import { findActivity, findLatestActivity, insertActivity } from './activity.repository.js';

@Injectable()
export class ActivityService {
  constructor(private readonly claims: Claims) {}

  async list(context: Context, input: ListActivityInput): Promise<SliceActivityPage> {
    const slice = await findSummary(context, input.id);
    const [afterId] = resumeAfter(input, [0] as [number]);
    const found = await findActivity(context, slice.id, { kind: input.kind, afterId, limit: pageSize(input) + 1 });
    const { rows, cursor } = cutPage(found, input, (entry) => [entry.id]);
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
}
