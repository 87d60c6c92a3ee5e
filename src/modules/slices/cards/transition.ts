// The rules of a card. Every edit, undo and import passes through `transition`, so a rule added here binds all three.
import {
  changedFields,
  given,
  isAssistant,
  isEmpty,
  overlaid,
  requirePersonIfReserved,
  type Actor,
} from '../../../core/index.js';
import { sliceEvent, type CardEvent, type SliceEvent } from '../slices.events.js';
import { activityLine } from './activity-lines.js';
import { BLANK_VALUES, byField, FIELD_NAMES, fieldNamed } from './card-fields.js';
import type { CardPatch, CardState, Cause, EditCause, ImportCause, KnownCard } from './cause.js';
import { requireGates } from './gates.js';
import { importedEvidence, isImportedEvidence } from './imported-evidence.js';
import { doneWhenState, freshness, hasNewEvidence, shippingRecord } from './proof-columns.js';

const BLANK_CARD: CardState = {
  ...BLANK_VALUES,
  rank: '',
  closedAt: null,
  verifiedAt: null,
  evidenceOutdated: false,
  evidenceFor: null,
  doneWhenState: 'proposed',
  shippedProof: null,
  override: null,
};
/** No reply has these columns, so no event names them. */
const UNSHOWN = ['evidenceFor', 'shippedProof'];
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
  /** Set where its evidence is to be kept as a new record. An undo brings old records back instead. */
  verification?: { commit?: string };
  /** It takes the card as written, because the database gives a card its id and works out its stage. */
  events(written: SliceEvent): CardEvent[];
}

/** Returns what happens when `wanted` is asked of a card, or throws a Refusal. It reads and writes nothing. */
export function transition<Card extends KnownCard>(
  before: Card | undefined,
  wanted: CardPatch,
  cause: Cause,
): Transition<Card> {
  const current = before ?? BLANK_CARD;
  const asked = given(interpret(before, wanted, cause));
  const next = overlaid(asked, consequences(before, asked, cause));
  const after = overlaid(current, next);
  requireGates(before, after, cause);
  const patch = before ? changedFields<CardPatch>(before, next) : after;
  if (isEmpty(patch) && cause.kind !== 'undo') return { before, after, patch, events: () => [] };
  const line = activityLine({ before, after, wanted, patch }, cause);
  const isVerified = cause.kind !== 'undo' && hasNewEvidence(current, after);
  const verification = isVerified ? { commit: cause.kind === 'edit' ? cause.commit : undefined } : undefined;
  return { before, after, patch, line, verification, events: (written) => eventsOf(before, written, patch) };
}

/** Only the undo of its creation deletes a card. */
export function deletion<Card extends SliceEvent>(before: Card, actor: Actor): Transition<Card> {
  requirePersonIfReserved(actor, 'remove a card, which undoing its creation does');
  return { before, after: null, patch: {}, events: () => [sliceEvent('slice.deleted', before)] };
}

/** Returns the columns that a cause means by what it asks. An undo gives every column as it once was. */
function interpret(before: CardState | undefined, wanted: CardPatch, cause: Cause): CardPatch {
  if (cause.kind === 'edit') return interpretEdit(wanted, cause);
  return cause.kind === 'import' ? interpretImport(before, wanted, cause) : wanted;
}

function interpretEdit(wanted: CardPatch, { now }: EditCause): CardPatch {
  const names = FIELD_NAMES.filter((name) => wanted[name] !== undefined);
  const values = byField(names, (name) => fieldNamed(name).normalize?.(wanted[name]!) ?? wanted[name]) as CardPatch;
  // Evidence is stamped even when its words are the same, since it says that they hold now.
  return { ...wanted, ...values, ...(values.evidence && { verifiedAt: now, evidenceOutdated: false }) };
}

/** A file's own dates stand, and a card that it has as finished is given evidence. */
function interpretImport(before: CardState | undefined, wanted: CardPatch, cause: ImportCause): CardPatch {
  const current = before ?? BLANK_CARD;
  const { row, now } = cause;
  const status = wanted.status ?? current.status;
  const closing = status === current.status ? current.closedAt : (row.closedAt ?? row.updatedAt ?? now);
  const closedAt = status === 'open' ? null : closing;
  let evidence = wanted.evidence ?? current.evidence;
  if (current.status === 'shipped' && status !== 'shipped' && isImportedEvidence(evidence)) evidence = '';
  // Otherwise an assistant could ship any card without evidence, by naming it in a file.
  const takesFilesWord = !before || !isAssistant(cause.actor);
  if (status === 'shipped')
    evidence ||= current.evidence || row.evidence || (takesFilesWord ? importedEvidence(cause) : '');
  const verification = { verifiedAt: row.verifiedAt ?? closedAt ?? now, evidenceOutdated: !!row.evidenceOutdated };
  return overlaid(wanted, { closedAt, evidence, ...(evidence !== current.evidence && verification) });
}

/** Returns the columns that follow from the others, whatever the cause. */
function consequences(before: KnownCard | undefined, asked: CardPatch, cause: Cause): CardPatch {
  const current = before ?? BLANK_CARD;
  const wanted = overlaid(current, asked);
  const closing = asked.closedAt ?? (wanted.status === current.status ? current.closedAt : cause.now);
  const evidence = given(freshness(current, wanted, cause));
  return given({
    closedAt: wanted.status === 'open' ? null : closing,
    ...evidence,
    doneWhenState: doneWhenState(before, wanted, cause),
    ...shippingRecord(before, overlaid(wanted, evidence), cause),
  });
}

/** The plain event comes first, and then those that a person may want to hear of. */
function eventsOf(before: SliceEvent | undefined, card: SliceEvent, patch: CardPatch): CardEvent[] {
  const isAssigned = card.assigneeId !== null && card.assigneeId !== before?.assigneeId;
  const isReopened = before !== undefined && before.status !== 'open' && card.status === 'open';
  const reached = ANNOUNCED_STAGES.find((stage) => stage === card.stage && stage !== before?.stage);
  const fields = Object.keys(patch).filter((column) => !UNSHOWN.includes(column));
  return [
    before ? sliceEvent('slice.updated', card, { fields }) : sliceEvent('slice.created', card),
    isAssigned && sliceEvent('slice.assigned', card),
    isReopened && sliceEvent('slice.reopened', card),
    reached && sliceEvent(`slice.${reached}`, card),
  ].filter((event) => !!event);
}
