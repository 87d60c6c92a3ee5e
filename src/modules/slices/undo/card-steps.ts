// What undoing does to one card, and how that is told.
import { Refusal, requirePersonIfReserved, type Actor } from '../../../core/index.js';
import { differences, type Step } from '../../history/index.js';
import { SliceEntity } from '../cards/slice.entity.js';

export type CardStep = Step<SliceEntity>;

const FIELD_NAMES: Record<string, string> = {
  title: 'the title',
  spec: 'the spec',
  constraints: 'the constraints',
  doneWhen: 'the done-when',
  tags: 'the tags',
  assigneeId: 'the assignee',
  areaId: 'the area',
  rank: 'the order',
  evidence: 'the evidence',
  verifiedAt: 'the evidence',
  status: 'the status',
};

/** Works out what follows from the step, as for any edit, and refuses one that would break the evidence gate. */
export function settleStep(actor: Actor, { from, to }: CardStep, ref = 'A card'): void {
  if (!to) return;
  if (to.status === 'shipped' && from?.status !== 'shipped') requirePersonIfReserved(actor, 'ship a card');
  if (to.status === 'shipped' && !to.evidence) {
    throw new Refusal(
      'refused',
      `${ref} would be left shipped with no evidence. Undo its shipping first, or reopen it.`,
    );
  }
  if (to.status === 'open') to.closedAt = null;
  const isFresh = from && !from.evidenceOutdated && from.verifiedAt === to.verifiedAt;
  if (isFresh && from.doneWhen !== to.doneWhen) to.evidenceOutdated = true;
  if (!to.evidence) to.evidenceOutdated = false;
}

export function changedColumns({ from, to }: CardStep): string[] {
  return from && to ? differences({ ...from }, { ...to }) : [];
}

/** The line for the card's activity. */
export function describeStep(step: CardStep): string {
  if (!step.from) return 'Brought back by an undo.';
  if (!step.entries.at(-1)!.before)
    return 'Undid its creation. Dropped instead of deleted, to keep its notes and decisions.';
  const fields = new Set(changedColumns(step).flatMap((column) => FIELD_NAMES[column] ?? []));
  const status = step.from.status === step.row.status ? '' : ` It is ${step.row.status} again.`;
  return `Undid a change to ${[...fields].join(', ') || 'the card'}.${status}`;
}
