// The only writer of cards. It takes transitions, so nothing is stored that has not passed the rules.
import { groupBy, isEmpty, type Context } from '../../../core/index.js';
import { insertActivities, type NewActivity } from '../activity/activity.repository.js';
import type { Parenthood } from '../parts/waits.js';
import { insertVerifications, type Recording } from '../proof/verifications.repository.js';
import type { CardEvent, SliceEvent } from '../slices.events.js';
import type { Selection } from './selections.repository.js';
import type { Transition } from './transition.js';
import { deleteCards, insertCards, setParents, updateCards } from './writes.repository.js';

export interface CardWrite<Card extends SliceEvent> extends Transition<Card> {
  /** Notes and decisions to add, ahead of the transition's line. */
  notes?: Omit<NewActivity, 'sliceId'>[];
  /** History then leaves out its line and its record of evidence, which say no more than the card, and go when it does. */
  isNewInBulk?: boolean;
}

export interface Written<Card> {
  /** As it is now, or as it was before it was deleted. */
  card: Card;
  noteIds: number[];
  /** The caller emits them, or in bulk a summary of them. */
  events: CardEvent[];
}

/** What transitions leave beside their cards. */
interface Traces {
  verified: Recording[];
  activity: NewActivity[];
}

/**
 * Writes any number of transitions in a fixed number of statements, and returns a result for each, in order. The caller
 * holds the row lock of each card that exists, and the arrangement lock if any card is added, moved or deleted.
 */
export async function writeCards<Card extends SliceEvent>(
  context: Context,
  writes: readonly CardWrite<NoInfer<Card>>[],
  selection: Selection<Card>,
): Promise<Written<Card>[]> {
  const cards = await writeRows(context, writes, selection);
  const [recorded, unrecorded] = [noTraces(), noTraces()];
  for (const [index, { notes = [], line, verification, isNewInBulk }] of writes.entries()) {
    const sliceId = cards[index]!.id;
    const traces = isNewInBulk ? unrecorded : recorded;
    for (const note of notes) recorded.activity.push({ sliceId, ...note });
    if (line !== undefined) traces.activity.push({ kind: 'change', body: line, sliceId });
    if (verification) traces.verified.push({ id: sliceId, ...verification });
  }
  const added = await insertTraces(context, recorded);
  if (unrecorded.activity.length > 0) await context.unrecorded(() => insertTraces(context, unrecorded));
  const notes = groupBy(added, ({ sliceId }) => sliceId);
  return cards.map((card, index) => ({
    card,
    noteIds: notes.get(card.id)?.map(({ id }) => id) ?? [],
    events: writes[index]!.events(card),
  }));
}

/** Completes cards that the same change has made, whose parents had no ids yet. Their versions and dates stay. */
export async function writeParentsOfNew(context: Context, parts: readonly Parenthood[]): Promise<void> {
  if (parts.length > 0) await setParents(context, parts);
}

function noTraces(): Traces {
  return { verified: [], activity: [] };
}

/** Returns the notes and decisions. */
function insertTraces(context: Context, { verified, activity }: Traces): ReturnType<typeof insertActivities> {
  insertVerifications(context, verified, context.actor);
  return insertActivities(context, activity);
}

async function writeRows<Card extends SliceEvent>(
  context: Context,
  writes: readonly Transition<Card>[],
  selection: Selection<Card>,
): Promise<Card[]> {
  const deleted = writes.filter(({ after }) => !after).map(({ before }) => before!.id);
  const edits = writes.flatMap(({ before, after, patch }) =>
    before && !isEmpty(patch) ? { id: before.id, patch, after: after! } : [],
  );
  const additions = writes.filter(({ before }) => !before).map(({ patch }) => patch);
  await deleteCards(context, deleted);
  const updated = new Map((await updateCards(context, edits, selection)).map((card) => [card.id, card]));
  const inserted = (await insertCards(context, additions, selection)).values();
  return writes.map(({ before }) => (before ? (updated.get(before.id) ?? before) : inserted.next().value!));
}
