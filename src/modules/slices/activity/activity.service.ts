import { Injectable } from '@nestjs/common';
import { cutPage, DEFAULT_PAGE_SIZE, expectVersion, manyForEach, pageSize, resumeAfter } from '../../../core/index.js';
import type { Context } from '../../../core/index.js';
import { sliceEvent } from '../cards/slice-changes.js';
import { findSummary } from '../cards/slice-rows.js';
import { Claims } from '../claims/claims.js';
import { ACTIVITY_COLUMNS, insertActivity } from './activity-rows.js';
import type {
  ActivityKind,
  AppendActivityInput,
  ListActivityInput,
  NewSliceActivity,
  SliceActivity,
  SliceActivityPage,
} from './activity.dto.js';

@Injectable()
export class ActivityService {
  constructor(private readonly claims: Claims) {}

  async list(context: Context, input: ListActivityInput): Promise<SliceActivityPage> {
    const slice = await findSummary(context, input.id);
    const found = await context.db.rows<SliceActivity>(
      `SELECT ${ACTIVITY_COLUMNS} FROM slice_activity
       WHERE slice_id = $1 AND ($2::text IS NULL OR kind = $2) AND id > $3::bigint ORDER BY id LIMIT $4`,
      [slice.id, input.kind, ...resumeAfter(input, [0]), pageSize(input) + 1],
    );
    const { rows, cursor } = cutPage(found, input, (entry) => [entry.id]);
    return { activity: rows, cursor };
  }

  /** The latest entries of each card, oldest first. */
  async latest({ db, actor }: Context, sliceIds: readonly number[], kind?: ActivityKind): Promise<SliceActivity[][]> {
    const entries = await db.rows<SliceActivity>(
      `SELECT entry.* FROM slices, LATERAL (
         SELECT ${ACTIVITY_COLUMNS} FROM slice_activity
         WHERE slice_id = slices.id AND ($3::text IS NULL OR kind = $3) ORDER BY id DESC LIMIT $4
       ) entry WHERE workspace_id = $1 AND slices.id = ANY($2) ORDER BY entry.id`,
      [actor.workspace.id, sliceIds, kind, DEFAULT_PAGE_SIZE],
    );
    return manyForEach(sliceIds, entries, (entry) => entry.sliceId);
  }

  /** Tells of something that happened to the card elsewhere, such as a merge of its branch. */
  async log(context: Context, sliceId: number, text: string): Promise<void> {
    const slice = await findSummary(context, String(sliceId), { lock: true });
    const entry = await context.unrecorded(() => insertActivity(context, sliceId, 'change', text));
    context.emitUntyped(sliceEvent('activity_added', slice, { activityId: entry.id }));
  }

  /** Leaves the card's version alone: an addition overwrites nothing, and should not fail someone's edit. */
  async append(context: Context, kind: 'note' | 'decision', input: AppendActivityInput): Promise<NewSliceActivity> {
    const slice = await findSummary(context, input.id, { lock: true });
    if (kind === 'decision' || input.claim) await this.claims.admitWrite(context, slice, input.claim);
    expectVersion(slice.ref, slice.version, input.version);
    const entry = await insertActivity(context, slice.id, kind, input.body);
    context.emitUntyped(sliceEvent(`${kind}_added`, slice, { activityId: entry.id }));
    return { ...entry, slice };
  }
}
