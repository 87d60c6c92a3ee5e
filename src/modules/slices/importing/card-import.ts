import { changedFields, isAssistant, isEmpty, listed, quote, type Context } from '../../../core/index.js';
import { fieldsIn, labelOf } from '../cards/card-fields.js';
import { writeCards, type CardWrite, type Written } from '../cards/card-writer.js';
import type { CardPatch } from '../cards/cause.js';
import { BRIEF } from '../cards/selections.repository.js';
import { transition } from '../cards/transition.js';
import { sliceEvent, type CardEvent, type SliceEvent } from '../slices.events.js';
import type { ImportedBlockers } from './blockers.js';
import type { Filing } from './filing.js';
import { findIds, lockCards, type FoundCard } from './import.repository.js';
import { ImportedCardEntity, type Fingerprints } from './imported-card.entity.js';
import { BLANK, fingerprintsOf, lastImported, merge, missingNotes, UNDONE, type Merge } from './merging.js';
import { ownNumberOf, type ImportLog, type IncomingCard, type PortableNote } from './portable-card.js';

/** This many changes of status are announced one by one, which is enough to wake whatever waits for a card to close. */
const MAX_STATUS_EVENTS = 50;
const STATUS_EVENTS: CardEvent['type'][] = ['slice.reopened', 'slice.shipped', 'slice.dropped'];

/** What one card takes from its row of the file. */
interface Intake extends Merge {
  card: IncomingCard;
  found?: FoundCard;
  notes: PortableNote[];
}

type Outcome = Intake & { written: Written<SliceEvent> };

/** One file's cards on their way in. Call `write` for each batch, and then `finish`. */
export class CardImport {
  private readonly totals = { created: 0, updated: 0 };
  private readonly statusEvents: CardEvent[] = [];
  private firstWritten?: SliceEvent;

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
    const intakes = await this.match(cards);
    const areas = intakes.filter(({ taken }) => taken.includes('areaId')).flatMap(({ card }) => card.area ?? []);
    const areasMade = await this.filing.addMissing(areas);
    const writes = intakes.map((intake) => this.writeFor(intake));
    const written = await writeCards(this.context, writes, BRIEF);
    const outcomes = intakes.map((intake, index) => ({ ...intake, written: written[index]! }));
    await this.saveRecords(outcomes);
    for (const outcome of outcomes) this.report(outcome);
    this.log.count('area', 'created', areasMade);
    for (const outcome of outcomes) this.blockers.collect(outcome.card, outcome.written.card.id);
  }

  async finish(): Promise<void> {
    await this.blockers.link();
    if (!this.firstWritten) return;
    this.context.emit(sliceEvent('slice.imported', this.firstWritten, this.totals));
    for (const event of this.statusEvents) this.context.emit(event);
  }

  /** Locks the cards that the rows name, and merges each with its row. Skipped rows are left out. */
  private async match(cards: IncomingCard[]): Promise<Intake[]> {
    const found = await lockCards(this.context, await findIds(this.context, cards));
    const seen = new Set<number | undefined>();
    return cards.flatMap((card) => {
      const match = found.get(card.key);
      if (match && seen.has(match.id)) {
        this.log.skip('card', card.line, `An earlier row is already ${match.ref}.`);
        return [];
      }
      seen.add(match?.id);
      return this.intakeOf(card, match) ?? [];
    });
  }

  private intakeOf(given: IncomingCard, found: FoundCard | undefined): Intake | undefined {
    const { actor } = this.context;
    const card = this.outOfArchive(isUndone(found) ? { ...given, status: given.status ?? 'open' } : given, found);
    const merged = found
      ? merge(fingerprintsOf(card), fingerprintsOf(found), baselineOf(found), this.isUnedited(card, found))
      : merge(fingerprintsOf(card), BLANK, BLANK, true);
    const intake = { ...merged, card, found, notes: missingNotes(card.notes, found?.notes ?? [], actor.email) };
    if (!found?.isHeld || !isAssistant(actor)) return intake;
    this.blockers.leaveAlone(card.key);
    if (!isWritten(intake)) return intake;
    this.log.skip('card', card.line, `${found.ref} is claimed. Import again once it is released, or as a person.`);
    return undefined;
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

  private writeFor({ card, found, taken, notes }: Intake): CardWrite<SliceEvent> {
    const now = new Date().toISOString();
    const wanted: CardPatch = {
      ...fieldsIn(card, taken),
      ...((!found || taken.includes('areaId')) && this.filing.placeAtEndOf(card.area ?? null)),
      ...(!found && originsOf(card, now)),
    };
    const cause = { kind: 'import', actor: this.context.actor, now, source: this.source, row: card } as const;
    return { ...transition(found, wanted, cause), notes };
  }

  private async saveRecords(outcomes: Outcome[]): Promise<void> {
    const { db, actor } = this.context;
    const recordOf = ({ card, found, imported, written }: Outcome): Partial<ImportedCardEntity> => ({
      key: card.key,
      workspaceId: actor.workspace.id,
      sliceId: written.card.id,
      fingerprints: imported,
      noteIds: [...(found?.record?.noteIds ?? []), ...written.noteIds],
    });
    const save = (some: Outcome[]): Promise<void> =>
      db.table(ImportedCardEntity).insertMany(some.map(recordOf), 'replace');
    await save(outcomes.filter(isWritten));
    // Where a card and its file have merely come to agree, there is nothing to undo.
    const agreed = outcomes.filter(
      (one) => !isWritten(one) && !isEmpty(changedFields(lastImported(one.found!.record), one.imported)),
    );
    if (agreed.length > 0) await this.context.unrecorded(() => save(agreed));
  }

  private report(outcome: Outcome): void {
    const { card, found, left, notes, written } = outcome;
    const result = !found ? 'created' : isWritten(outcome) ? 'updated' : 'unchanged';
    this.log.count('card', result);
    for (const { kind } of notes) this.log.count(kind, 'created');
    if (left.length > 0) {
      this.log.remark(card.line, `${found!.ref} keeps its ${listed(left.map(labelOf))}, as edited here.`);
    }
    if (result === 'unchanged') return;
    this.totals[result]++;
    this.log.example(written.card.title);
    this.firstWritten ??= written.card;
    if (found && this.statusEvents.length < MAX_STATUS_EVENTS) {
      this.statusEvents.push(...written.events.filter(({ type }) => STATUS_EVENTS.includes(type)));
    }
  }
}

function isUndone(found: FoundCard | undefined): boolean {
  return found?.status === 'dropped' && found.record?.fingerprints?.status === UNDONE;
}

/** Returns what the card would be, had nobody edited it here. An undo that dropped it does not count as an edit. */
function baselineOf(found: FoundCard): Fingerprints {
  return { ...lastImported(found.record), ...(isUndone(found) && fingerprintsOf({ status: 'dropped' })) };
}

function isWritten({ found, taken, notes }: Intake): boolean {
  return !found || taken.length > 0 || notes.length > 0;
}

/** Returns the columns that only a new card takes from its file. */
function originsOf({ externalKey, createdAt, updatedAt, closedAt }: IncomingCard, now: string): CardPatch {
  const created = createdAt ?? closedAt ?? updatedAt ?? now;
  return { externalKey, createdAt: created, updatedAt: updatedAt ?? closedAt ?? created };
}
