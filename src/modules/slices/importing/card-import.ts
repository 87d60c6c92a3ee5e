import { changedFields, groupBy, isAssistant, isEmpty, listed, quote, type Context } from '../../../core/index.js';
import { requirePersonIfReserved } from '../../../core/index.js';
import { sliceEvent } from '../cards/slice-changes.js';
import { findSummaries } from '../cards/slice-rows.js';
import type { ImportedBlockers } from './blockers.js';
import { EMPTY_CARD, withTaken } from './card-values.js';
import type { Filing } from './filing.js';
import { findIds, insertActivities, insertCards, lockCards, saveRecords, updateCards } from './import-rows.js';
import type { ActivityRow, CardValues, FoundCard, ImportRecord, NewCard } from './import-rows.js';
import { BLANK, FIELD_LABELS, fingerprintsOf, merge, missingNotes, UNDONE } from './merging.js';
import type { FieldName, Fingerprints, Merge } from './merging.js';
import { ownNumberOf, type ImportLog, type IncomingCard, type PortableNote } from './portable-card.js';

/** So many changes of status are announced one by one, which is enough to wake whatever waits for a card to close. */
const STATUS_EVENTS = 50;
const STATUS_VERBS = { open: 'reopened', shipped: 'shipped', dropped: 'dropped' } as const;

/** What is to happen to one card. */
interface Outcome extends Merge {
  card: IncomingCard;
  found?: FoundCard;
  values: CardValues;
  notes: PortableNote[];
  /** For a new card, 0 until it is written. */
  id: number;
}

/** One file's cards on their way in. Call `write` for each batch, and then `finish`. */
export class CardImport {
  private readonly totals = { created: 0, updated: 0 };
  private readonly withNewStatus: number[] = [];
  private firstWritten?: number;

  constructor(
    private readonly context: Context,
    /** Completes "Imported from". */
    private readonly source: string,
    private readonly log: ImportLog,
    private readonly filing: Filing,
    private readonly blockers: ImportedBlockers,
  ) {}

  /** No two of a file's cards may share a key or an external key. */
  async write(cards: IncomingCard[]): Promise<void> {
    const found = await lockCards(this.context, await findIds(this.context, cards));
    const seen = new Set<number | undefined>();
    const outcomes = cards.flatMap((card) => {
      const match = found.get(card.key);
      if (match && seen.has(match.id)) {
        this.log.skip('card', card.line, `An earlier row is already ${match.ref}.`);
        return [];
      }
      seen.add(match?.id);
      return this.decide(card, match) ?? [];
    });
    for (const outcome of outcomes) this.tell(outcome);
    await this.file(outcomes);
    await this.writeCards(outcomes);
    const activity = outcomes.flatMap((outcome) => this.activityOf(outcome));
    await this.writeRecords(outcomes, await insertActivities(this.context, activity));
    for (const { card, id } of outcomes) this.blockers.collect(card, id);
    this.firstWritten ??= outcomes.find(isWritten)?.id;
  }

  async finish(): Promise<void> {
    await this.blockers.link();
    if (this.firstWritten === undefined) return;
    for (const card of await findSummaries(this.context, [this.firstWritten, ...this.withNewStatus].map(String))) {
      if (card.id === this.firstWritten) this.context.emitUntyped(sliceEvent('imported', card, this.totals));
      if (this.withNewStatus.includes(card.id)) this.context.emitUntyped(sliceEvent(STATUS_VERBS[card.status], card));
    }
  }

  private decide(given: IncomingCard, found: FoundCard | undefined): Outcome | undefined {
    const { actor } = this.context;
    const card = this.outOfArchive(isUndone(found) ? { ...given, status: given.status ?? 'open' } : given, found);
    const merged = found
      ? merge(fingerprintsOf(card), fingerprintsOf(found), lastImportOf(found), this.isUnedited(card, found))
      : merge(fingerprintsOf(card), BLANK, BLANK, true);
    const notes = missingNotes(card.notes, found?.notes ?? [], actor.email);
    if (found?.isHeld && isAssistant(actor)) {
      this.blockers.spare(card.key);
      if (merged.taken.length > 0 || notes.length > 0) {
        this.log.skip('card', card.line, `${found.ref} is claimed. Import again once it is released, or as a person.`);
        return undefined;
      }
    }
    const values = withTaken(found ?? EMPTY_CARD, card, merged.taken, this.source);
    if (values.status === 'shipped' && found?.status !== 'shipped') this.requireMayShip(card);
    return { ...merged, card, found, values, notes, id: found?.id ?? 0 };
  }

  private outOfArchive(card: IncomingCard, found: FoundCard | undefined): IncomingCard {
    if (!card.area || card.area === found?.area || !this.filing.isArchived(card.area)) return card;
    this.log.remark(card.line, `The area ${quote(card.area)} is archived, so the card was not filed there.`);
    return { ...card, area: undefined };
  }

  private isUnedited({ key, updatedAt }: IncomingCard, found: FoundCard): boolean {
    const isOwn = ownNumberOf(this.context.actor.workspace.id, key) !== undefined;
    return isOwn ? updatedAt === found.updatedAt : found.version === 1;
  }

  private requireMayShip({ line, title }: IncomingCard): void {
    requirePersonIfReserved(this.context.actor, `import a shipped card, such as ${quote(title)} on line ${line}`);
  }

  private tell(outcome: Outcome): void {
    const { card, found, left, notes, values } = outcome;
    const result = !found ? 'created' : isWritten(outcome) ? 'updated' : 'unchanged';
    this.log.count('card', result);
    for (const { kind } of notes) this.log.count(kind, 'created');
    if (left.length > 0) this.log.remark(card.line, `${found!.ref} keeps its ${labelsOf(left)}, as edited here.`);
    if (result === 'unchanged') return;
    this.totals[result]++;
    this.log.example(values.title);
    if (found && found.status !== values.status && this.withNewStatus.length < STATUS_EVENTS) {
      this.withNewStatus.push(found.id);
    }
  }

  private async file(outcomes: Outcome[]): Promise<void> {
    const moving = outcomes.filter(({ found, taken }) => !found || taken.includes('area')).map(({ values }) => values);
    this.log.count('area', 'created', await this.filing.provide(moving.flatMap(({ area }) => area ?? [])));
    for (const values of moving) Object.assign(values, this.filing.placeIn(values.area));
  }

  private async writeCards(outcomes: Outcome[]): Promise<void> {
    const fresh = outcomes.filter(({ found }) => !found);
    const ids = await insertCards(this.context, fresh.map(asNewCard));
    for (const [index, outcome] of fresh.entries()) outcome.id = ids[index]!;
    const edited = outcomes.filter(({ found, taken }) => found && taken.length > 0);
    await updateCards(
      this.context,
      edited.map(({ id, values }) => ({ ...values, id })),
    );
  }

  private activityOf({ id: sliceId, card, found, taken, notes }: Outcome): ActivityRow[] {
    const told = found
      ? taken.length > 0 && `Changed the ${labelsOf(taken)} by an import from ${this.source}.`
      : `Imported from ${this.source}${card.name ? `, where it is ${quote(card.name)}` : ''}.`;
    const entries = notes.map((note) => ({ ...note, sliceId }));
    return told ? [...entries, { sliceId, kind: 'change', body: told }] : entries;
  }

  private async writeRecords(
    outcomes: Outcome[],
    activity: { id: number; sliceId: number; kind: string }[],
  ): Promise<void> {
    const notes = groupBy(
      activity.filter(({ kind }) => kind !== 'change'),
      ({ sliceId }) => sliceId,
    );
    const recordOf = ({ card, id, imported }: Outcome): ImportRecord => ({
      ...imported,
      key: card.key,
      sliceId: id,
      noteIds: notes.get(id)?.map((note) => note.id) ?? [],
    });
    await saveRecords(this.context, outcomes.filter(isWritten).map(recordOf));
    // Where a card and its file have merely come to agree, there is nothing to undo.
    const agreed = outcomes.filter(
      (one) => !isWritten(one) && !isEmpty(changedFields(one.found!.imported ?? {}, one.imported)),
    );
    if (agreed.length > 0) await this.context.unrecorded(() => saveRecords(this.context, agreed.map(recordOf)));
  }
}

function isUndone(found: FoundCard | undefined): boolean {
  return found?.status === 'dropped' && found.imported?.status === UNDONE;
}

function lastImportOf(found: FoundCard): Fingerprints {
  return isUndone(found) ? { ...found.imported, ...fingerprintsOf({ status: 'dropped' }) } : (found.imported ?? {});
}

function isWritten({ found, taken, notes }: Outcome): boolean {
  return !found || taken.length > 0 || notes.length > 0;
}

function asNewCard({ card, values }: Outcome): NewCard {
  const createdAt = card.createdAt ?? card.closedAt ?? card.updatedAt ?? new Date().toISOString();
  return {
    ...values,
    externalKey: card.externalKey,
    createdAt,
    updatedAt: card.updatedAt ?? card.closedAt ?? createdAt,
  };
}

function labelsOf(fields: FieldName[]): string {
  return listed(fields.map((name) => FIELD_LABELS[name]));
}
