import { Injectable } from '@nestjs/common';
import { expectVersion, isEmpty, type Context } from '../../../core/index.js';
import { MembersService } from '../../identity/index.js';
import { insertActivity } from '../activity/activity-rows.js';
import { AreasService } from '../areas/areas.service.js';
import { Claims } from '../claims/claims.js';
import { isAnchored, lockArrangement, rankAmong, type Anchor, type Siblings } from '../ranking.js';
import { describeCreation, describeUpdate, milestoneEvents, sliceEvent } from './slice-changes.js';
import { SliceReader } from './slice-reader.js';
import { findSlice, insertSlice, lockByExternalKey, patchSlice, UNFILED, type SlicePatch } from './slice-rows.js';
import { contentOf, emptyIfBlank, firstStatus, settle, verification } from './slice-rules.js';
import type {
  CreateSliceInput,
  RecordVerificationInput,
  Slice,
  StoredSlice,
  SliceWriteInput,
  UpdateSliceInput,
} from './slices.dto.js';

type Edit = Omit<UpdateSliceInput, keyof SliceWriteInput>;
type Destination = Anchor & Pick<Edit, 'areaId'>;

@Injectable()
export class SlicesService {
  constructor(
    private readonly areas: AreasService,
    private readonly members: MembersService,
    private readonly claims: Claims,
    private readonly reader: SliceReader,
  ) {}

  async create(context: Context, input: CreateSliceInput): Promise<Slice> {
    // Also what makes simultaneous calls with one external key find each other's card.
    await lockArrangement(context);
    const { externalKey } = input;
    const existing = externalKey === undefined ? undefined : await lockByExternalKey(context, externalKey);
    if (existing) {
      await this.claims.admitWrite(context, existing, input.claim);
      return this.edit(context, existing, asRepeat(input));
    }

    const slice = await insertSlice(context, {
      ...contentOf(input),
      ...firstStatus(input.status),
      ...(await this.place(context, input)),
      assigneeId: await this.assigneeIdOf(context, input),
      externalKey,
    });
    await insertActivity(context, slice.id, 'change', describeCreation(slice));
    for (const event of [sliceEvent('created', slice), ...milestoneEvents(undefined, slice)])
      context.emitUntyped(event);
    return { ...slice, links: [] };
  }

  async update(context: Context, input: UpdateSliceInput): Promise<Slice> {
    if (input.areaId !== undefined || isAnchored(input)) await lockArrangement(context);
    return this.edit(context, await this.lock(context, input), input);
  }

  async recordVerification(context: Context, input: RecordVerificationInput): Promise<Slice> {
    return this.save(context, await this.lock(context, input), verification(input.evidence));
  }

  private async lock(context: Context, { id, version, claim }: SliceWriteInput): Promise<StoredSlice> {
    const slice = await findSlice(context, id, { lock: true });
    await this.claims.admitWrite(context, slice, claim);
    expectVersion(slice.ref, slice.version, version);
    return slice;
  }

  private async edit(context: Context, current: StoredSlice, edit: Edit): Promise<Slice> {
    return this.save(context, current, {
      ...contentOf(edit),
      ...(await this.move(context, current, edit)),
      assigneeId: await this.assigneeIdOf(context, edit),
      status: edit.status,
    });
  }

  /** Every change to a locked card ends here. One that changes nothing leaves no trace. */
  private async save(context: Context, current: StoredSlice, wanted: SlicePatch): Promise<Slice> {
    const patch = settle(context.actor, current, wanted);
    if (isEmpty(patch)) return this.reader.withLinks(context, current);
    const slice = await patchSlice(context, current.id, patch);
    await insertActivity(context, slice.id, 'change', describeUpdate(current, slice, patch));
    const updated = sliceEvent('updated', slice, { fields: Object.keys(patch) });
    for (const event of [updated, ...milestoneEvents(current, slice)]) context.emitUntyped(event);
    return this.reader.withLinks(context, slice);
  }

  private async move(context: Context, current: StoredSlice, to: Destination): Promise<SlicePatch> {
    if (to.areaId !== undefined && to.areaId !== current.areaId) return this.place(context, to);
    return isAnchored(to) ? { rank: await rankAmong(context, cardsIn(current.areaId), to, current) } : {};
  }

  /** Where a card goes that is new to its area. */
  private async place(context: Context, { areaId = null, ...anchor }: Destination): Promise<SlicePatch> {
    if (areaId !== null) await this.areas.getLive(context, areaId);
    return { areaId, rank: await rankAmong(context, cardsIn(areaId), anchor) };
  }

  private async assigneeIdOf(context: Context, { assignee }: Edit): Promise<string | null | undefined> {
    return assignee ? (await this.members.named(context, assignee, 'assignee')).userId : assignee;
  }
}

function cardsIn(areaId: number | null): Siblings {
  const noun = areaId === null ? 'card in the Inbox' : `card in area ${areaId}`;
  return { table: 'slices', sharing: { lane: areaId ?? UNFILED }, noun };
}

/** A re-run must not undo what happened to the card since: it decides no status, and its empty texts clear nothing. */
function asRepeat({ status: _status, spec, constraints, doneWhen, ...fields }: CreateSliceInput): Edit {
  const unlessBlank = (text?: string): string | undefined => emptyIfBlank(text) || undefined;
  return { ...fields, spec: unlessBlank(spec), constraints: unlessBlank(constraints), doneWhen: unlessBlank(doneWhen) };
}
