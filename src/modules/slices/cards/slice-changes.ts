// How a write to a card is told: to people in its activity, and to programs in events.
import { quote, type UntypedEvent } from '../../../core/index.js';
import type { SlicePatch } from './slice-rows.js';
import type { StoredSlice, SliceBase, Stage, Status } from './slices.dto.js';

const STATUS_CHANGES: Record<Status, string> = { open: 'Reopened', shipped: 'Shipped', dropped: 'Dropped' };
const TEXT_LABELS = { spec: 'the spec', constraints: 'the constraints', doneWhen: 'the done-when' } as const;
const MILESTONES: readonly Stage[] = ['ready_to_ship', 'shipped', 'dropped'];

export function describeCreation(slice: StoredSlice): string {
  return sentences([
    slice.areaName === null ? 'Created without an area' : `Created in ${quote(slice.areaName)}`,
    slice.assignee !== null && describeAssignee(slice),
    slice.status !== 'open' && STATUS_CHANGES[slice.status],
  ]);
}

export function describeUpdate(before: StoredSlice, after: StoredSlice, patch: SlicePatch): string {
  const texts = Object.keys(TEXT_LABELS) as (keyof typeof TEXT_LABELS)[];
  return sentences([
    'title' in patch && `Changed the title from ${quote(before.title)}`,
    ...texts.map((name) => name in patch && `${after[name] ? 'Changed' : 'Cleared'} ${TEXT_LABELS[name]}`),
    'tags' in patch && (after.tags.length > 0 ? `Set the tags to ${after.tags.join(', ')}` : 'Cleared the tags'),
    'assigneeId' in patch && describeAssignee(after),
    'areaId' in patch ? describeFiling(after) : 'rank' in patch && 'Reordered',
    ('evidence' in patch || 'verifiedAt' in patch) && (after.evidence ? 'Recorded evidence' : 'Withdrew the evidence'),
    'status' in patch && STATUS_CHANGES[after.status],
  ]);
}

export function sliceEvent(verb: string, slice: SliceBase, more?: object): UntypedEvent {
  const { id, ref, title, status, stage, areaId, assigneeId, creatorId, version } = slice;
  const data = { id, ref, title, status, stage, areaId, assigneeId, creatorId, version, ...more };
  return { type: `slice.${verb}`, subject: `slice:${id}`, data };
}

/** The events that a person may want to hear of, beside the plain `created` or `updated`. */
export function milestoneEvents(before: StoredSlice | undefined, after: StoredSlice): UntypedEvent[] {
  const verbs = [
    after.assigneeId !== null && after.assigneeId !== before?.assigneeId && 'assigned',
    after.status === 'open' && before !== undefined && before.status !== 'open' && 'reopened',
    after.stage !== before?.stage && MILESTONES.includes(after.stage) && after.stage,
  ];
  return verbs.flatMap((verb) => (verb ? [sliceEvent(verb, after)] : []));
}

function describeAssignee({ assignee }: StoredSlice): string {
  return assignee === null ? 'Unassigned' : `Assigned to ${assignee}`;
}

function describeFiling({ areaName }: StoredSlice): string {
  return areaName === null ? 'Taken out of its area' : `Filed in ${quote(areaName)}`;
}

function sentences(parts: (string | false)[]): string {
  return `${parts.filter(Boolean).join('. ')}.`;
}
