// The rules of a card. Every edit, undo and import passes through `transition`, so a rule added here binds all three.
import { changedFields, given, isEmpty, quote, Refusal, requirePersonIfReserved } from '../../../core/index.js';
import { sliceEvent, type CardEvent, type SliceEvent } from '../slices.events.js';
import { activityLine } from './activity-lines.js';
import { BLANK_VALUES, byField, FIELD_NAMES, fieldNamed } from './card-fields.js';
import type { CardPatch, CardState, Cause, EditCause, ImportCause } from './cause.js';
import { importedEvidence, isImportedEvidence } from './imported-evidence.js';

const BLANK_CARD: CardState = { ...BLANK_VALUES, rank: '', closedAt: null, verifiedAt: null, evidenceOutdated: false };
const ANNOUNCED_STAGES = ['ready_to_ship', 'shipped', 'dropped'] as const;

export interface Transition<Card extends SliceEvent = SliceEvent> {
  /** Undefined for a card that is created or brought back. */
  before: Card | undefined;
  /** Null for a card that is deleted. */
  after: CardState | null;
  /** The columns to write: those that differ, or for a new card all. */
  patch: CardPatch;
  /** For the card's activity. A transition that leaves no trace has none. */
  line?: string;
  /** It takes the card as written, because the database gives a card its id and works out its stage. */
  events(written: SliceEvent): CardEvent[];
}

/** Returns what happens when `wanted` is asked of a card, or throws a Refusal. It reads and writes nothing. */
export function transition<Card extends CardState & SliceEvent>(
  before: Card | undefined,
  wanted: CardPatch,
  cause: Cause,
): Transition<Card> {
  const current = before ?? BLANK_CARD;
  const asked = given(interpret(current, wanted, cause));
  const next = { ...asked, ...consequences(current, asked, cause.now) };
  const after = { ...current, ...next };
  requireGates(before, after, cause);
  const patch = before ? changedFields<CardPatch>(before, next) : after;
  if (isEmpty(patch) && cause.kind !== 'undo') return { before, after, patch, events: () => [] };
  const line = activityLine({ before, after, wanted, patch }, cause);
  return { before, after, patch, line, events: (written) => eventsOf(before, written, patch) };
}

/** Only the undo of its creation deletes a card. */
export function deletion<Card extends SliceEvent>(before: Card): Transition<Card> {
  return { before, after: null, patch: {}, events: () => [sliceEvent('slice.deleted', before)] };
}

/** Returns the columns that a cause means by what it asks. An undo gives every column as it once was. */
function interpret(current: CardState, wanted: CardPatch, cause: Cause): CardPatch {
  if (cause.kind === 'edit') return interpretEdit(wanted, cause);
  return cause.kind === 'import' ? interpretImport(current, wanted, cause) : wanted;
}

function interpretEdit(wanted: CardPatch, { now }: EditCause): CardPatch {
  const names = FIELD_NAMES.filter((name) => wanted[name] !== undefined);
  const values = byField(names, (name) => fieldNamed(name).normalize?.(wanted[name]!) ?? wanted[name]) as CardPatch;
  // Evidence is stamped even when its words are the same, since it says that they hold now.
  return { ...wanted, ...values, ...(values.evidence && { verifiedAt: now, evidenceOutdated: false }) };
}

/** A file's own dates stand, and a card that it has as finished is given evidence. */
function interpretImport(current: CardState, wanted: CardPatch, cause: ImportCause): CardPatch {
  const { row, now } = cause;
  const status = wanted.status ?? current.status;
  const closing = status === current.status ? current.closedAt : (row.closedAt ?? row.updatedAt ?? now);
  const closedAt = status === 'open' ? null : closing;
  let evidence = wanted.evidence ?? current.evidence;
  if (current.status === 'shipped' && status !== 'shipped' && isImportedEvidence(evidence)) evidence = '';
  if (status === 'shipped') evidence ||= current.evidence || row.evidence || importedEvidence(cause);
  const verification = { verifiedAt: row.verifiedAt ?? closedAt ?? now, evidenceOutdated: !!row.evidenceOutdated };
  return { ...wanted, closedAt, evidence, ...(evidence !== current.evidence && verification) };
}

/** Returns the columns that follow from the others, whatever the cause. */
function consequences(current: CardState, asked: CardPatch, now: string): CardPatch {
  const { status, doneWhen, evidence, verifiedAt, evidenceOutdated } = { ...current, ...asked };
  const closedAt = status === 'open' ? null : (asked.closedAt ?? (status === current.status ? current.closedAt : now));
  if (!evidence) return { closedAt, verifiedAt: null, evidenceOutdated: false };
  const wasCurrent = !current.evidenceOutdated && evidence === current.evidence && verifiedAt === current.verifiedAt;
  return { closedAt, evidenceOutdated: evidenceOutdated || (wasCurrent && doneWhen !== current.doneWhen) };
}

function requireGates(before: SliceEvent | undefined, after: CardState, cause: Cause): void {
  if (after.status !== 'shipped') return;
  const isCreatedByEdit = !before && cause.kind === 'edit';
  // A person could not create a shipped card either, so asking one would be bad advice.
  if (before?.status !== 'shipped' && !isCreatedByEdit) requirePersonIfReserved(cause.actor, shipping(after, cause));
  if (!after.evidence) throw new Refusal('refused', whyEvidenceIsNeeded(before, cause));
}

/** Completes "Only a person may". */
function shipping({ title }: CardState, cause: Cause): string {
  if (cause.kind !== 'import') return 'ship a card';
  return `import a shipped card, such as ${quote(title)} on line ${cause.row.line}`;
}

function whyEvidenceIsNeeded(before: SliceEvent | undefined, cause: Cause): string {
  if (cause.kind === 'undo') {
    return `${before?.ref ?? 'A card'} would be left shipped with no evidence. Undo its shipping first, or reopen it.`;
  }
  if (!before) {
    return 'A new card has no evidence, so its `status` cannot be shipped. Create it open, record a verification, then ship it.';
  }
  return before.status === 'shipped'
    ? `${before.ref} is shipped, so its \`evidence\` must stay. Set its status to open first.`
    : `${before.ref} has no evidence, so its \`status\` cannot be shipped. Record a verification of what you saw, then ship it.`;
}

/** The plain event comes first, and then those that a person may want to hear of. */
function eventsOf(before: SliceEvent | undefined, card: SliceEvent, patch: CardPatch): CardEvent[] {
  const isAssigned = card.assigneeId !== null && card.assigneeId !== before?.assigneeId;
  const isReopened = before !== undefined && before.status !== 'open' && card.status === 'open';
  const reached = ANNOUNCED_STAGES.find((stage) => stage === card.stage && stage !== before?.stage);
  return [
    before ? sliceEvent('slice.updated', card, { fields: Object.keys(patch) }) : sliceEvent('slice.created', card),
    isAssigned && sliceEvent('slice.assigned', card),
    isReopened && sliceEvent('slice.reopened', card),
    reached && sliceEvent(`slice.${reached}`, card),
  ].filter((event) => !!event);
}
