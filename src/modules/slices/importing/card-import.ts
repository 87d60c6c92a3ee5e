import { isAssistant, listed, quote, Refusal, type Context, type Pass } from '../../../core/index.js';
import { fieldsIn, labelOf } from '../cards/card-fields.js';
import { writeCards, type CardWrite } from '../cards/card-writer.js';
import type { CardPatch, ImportCause } from '../cards/cause.js';
import { BRIEF } from '../cards/selections.repository.js';
import { transition } from '../cards/transition.js';
import { askImported } from '../questions/imported-questions.js';
import { sliceEvent, type CardEvent, type SliceEvent } from '../slices.events.js';
import type { ImportedBlockers } from './blockers.js';
import type { Filing } from './filing.js';
import { findCards, findIds, lockCards, type FoundCard } from './import.repository.js';
import type { Fingerprints } from './imported-card.entity.js';
import { isWritten, saveRecords, type Intake } from './intake.js';
import { BLANK, fingerprintsOf, lastImported, merge, missingNotes, UNDONE } from './merging.js';
import type { ImportedParents } from './parents.js';
import { ownNumberOf, type ImportLog, type IncomingCard } from './portable-card.js';

/** This many changes of status are announced one by one, which is enough to wake whatever waits for a card to close. */
const MAX_STATUS_EVENTS = 50;
const STATUS_EVENTS: CardEvent['type'][] = ['slice.reopened', 'slice.shipped', 'slice.dropped'];

/** What an import has read of its workspace. */
interface Surroundings {
  members: ReadonlySet<string>;
  filing: Filing;
  blockers: ImportedBlockers;
  parents: ImportedParents;
}

/** One file's cards on their way in. Call `write` for each batch, and then `finish`. */
export class CardImport {
  private readonly totals = { created: 0, updated: 0 };
  private readonly statusEvents: CardEvent[] = [];
  private readonly matched = new Set<number>();
  private firstWritten?: SliceEvent;

  constructor(
    private readonly pass: Pass,
    /** Completes "Imported from". */
    private readonly source: string,
    private readonly log: ImportLog,
    private readonly around: Surroundings,
  ) {}

  /** No two of a file's cards may share a key or an external key. */
  write(cards: IncomingCard[]): Promise<void> {
    const { filing, blockers, parents } = this.around;
    const { isPreview } = this.pass;
    this.requireMembers(cards);
    return this.pass.step(async (context) => {
      const intakes = await this.match(context, cards);
      const areas = intakes.filter(({ taken }) => taken.includes('areaId')).flatMap(({ card }) => card.area ?? []);
      const areasMade = await filing.addMissing(context, areas, isPreview);
      const writes = intakes.map((intake) => this.writeFor(intake));
      const ids = isPreview ? [] : await this.store(context, intakes, writes);
      for (const [index, intake] of intakes.entries()) {
        this.report(intake, writes[index]!.after!.title);
        // In a preview, a new card goes by an id below zero.
        const id = ids[index] ?? intake.found?.id ?? -this.totals.created;
        blockers.collect(intake.card, id);
        if (!blockers.isLeftAlone(intake.card.key)) parents.collect(intake, id);
      }
      this.log.count('area', 'created', areasMade);
    });
  }

  async finish(): Promise<void> {
    const { blockers, parents } = this.around;
    const moved = await parents.set(await blockers.idsWith(parents.parentKeys));
    await blockers.link(parents.added);
    const firstWritten = this.firstWritten ?? moved;
    if (!firstWritten) return;
    await this.pass.step(async (context) => {
      context.emit(sliceEvent('slice.imported', firstWritten, this.totals));
      for (const event of this.statusEvents) context.emit(event);
    });
  }

  /** Assignees were looked up while the file was read, before this transaction. */
  private requireMembers(cards: IncomingCard[]): void {
    if (cards.every(({ assigneeId }) => !assigneeId || this.around.members.has(assigneeId))) return;
    throw new Refusal('conflict', 'One of its assignees left the workspace while it was being read. Send it again.');
  }

  /** Locks the cards that the rows name, and merges each with its row. Skipped rows are left out. */
  private async match(context: Context, cards: IncomingCard[]): Promise<Intake[]> {
    const ids = await findIds(context, cards);
    if (!this.pass.isPreview) await lockCards(context, ids);
    const found = await findCards(context, ids);
    return cards.flatMap((card) => {
      const match = found.get(card.key);
      if (match && this.matched.has(match.id)) {
        this.log.skip('card', card.line, `An earlier row is already ${match.ref}.`);
        return [];
      }
      if (match) this.matched.add(match.id);
      return this.intakeOf(card, match) ?? [];
    });
  }

  private intakeOf(given: IncomingCard, found: FoundCard | undefined): Intake | undefined {
    const { actor } = this.pass;
    const status = given.status ?? (isUndone(found) ? 'open' : undefined);
    // Having no parent is merged like any field. A parent that is named waits until all the cards are there.
    const card = this.outOfArchive({ ...given, status, parentId: given.parent === null ? null : undefined }, found);
    const isUnedited = !found || this.isUnedited(card, found);
    const merged = found
      ? merge(fingerprintsOf(card), fingerprintsOf(found), baselineOf(found), isUnedited)
      : merge(fingerprintsOf(card), BLANK, BLANK, isUnedited);
    const intake = {
      ...merged,
      card,
      found,
      isUnedited,
      notes: missingNotes(card.notes, found?.notes ?? [], actor.email),
    };
    if (!found?.isHeld || !isAssistant(actor)) return this.unlessGated(intake);
    this.around.blockers.leaveAlone(card.key);
    if (!isWritten(intake)) return intake;
    this.log.skip('card', card.line, `${found.ref} is claimed. Import again once it is released, or as a person.`);
    return undefined;
  }

  /** A card whose gates refuse its row is skipped, so that one failed check does not stop a whole file. */
  private unlessGated(intake: Intake): Intake | undefined {
    const { card, found, taken } = intake;
    const { actor } = this.pass;
    const isReserved = actor.workspace.peopleDecide && isAssistant(actor) && taken.includes('status');
    if (!found || taken.length === 0 || isReserved) return intake;
    try {
      transition(found, fieldsIn(card, taken), this.causeOf(card));
      return intake;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.around.blockers.leaveAlone(card.key);
      this.log.skip('card', card.line, error.message);
      return undefined;
    }
  }

  private causeOf(row: IncomingCard): ImportCause {
    return { kind: 'import', actor: this.pass.actor, now: new Date().toISOString(), source: this.source, row };
  }

  private outOfArchive(card: IncomingCard, found: FoundCard | undefined): IncomingCard {
    if (!card.area || card.area === found?.area || !this.around.filing.isArchived(card.area)) return card;
    this.log.remark(card.line, `The area ${quote(card.area)} is archived, so the card was not filed there.`);
    return { ...card, area: undefined };
  }

  private isUnedited({ key, updatedAt }: IncomingCard, found: FoundCard): boolean {
    const isOwn = ownNumberOf(this.pass.actor.workspace.id, key) !== undefined;
    return isOwn ? updatedAt === found.updatedAt : found.version === 1;
  }

  private writeFor({ card, found, taken, notes }: Intake): CardWrite<SliceEvent> {
    const cause = this.causeOf(card);
    const wanted: CardPatch = {
      ...fieldsIn(card, taken),
      ...((!found || taken.includes('areaId')) && this.around.filing.placeAtEndOf(card.area ?? null)),
      ...(!found && originsOf(card, cause.now)),
    };
    return { ...transition(found, wanted, cause), notes };
  }

  /** Returns the cards' ids, in order. */
  private async store(context: Context, intakes: Intake[], writes: CardWrite<SliceEvent>[]): Promise<number[]> {
    const written = await writeCards(context, writes, BRIEF);
    const outcomes = intakes.map((intake, index) => ({ ...intake, written: written[index]! }));
    await saveRecords(context, outcomes);
    await askImported(context, outcomes);
    for (const {
      found,
      written: { card, events },
    } of outcomes.filter(isWritten)) {
      this.firstWritten ??= card;
      if (found && this.statusEvents.length < MAX_STATUS_EVENTS)
        this.statusEvents.push(...events.filter(({ type }) => STATUS_EVENTS.includes(type)));
    }
    return written.map(({ card }) => card.id);
  }

  private report(intake: Intake, title: string): void {
    const { card, found, left, notes } = intake;
    const result = !found ? 'created' : isWritten(intake) ? 'updated' : 'unchanged';
    this.log.count('card', result);
    for (const { kind } of notes) this.log.count(kind === 'note' ? kind : 'decision', 'created');
    if (left.length > 0) {
      this.log.remark(card.line, `${found!.ref} keeps its ${listed(left.map(labelOf))}, as edited here.`);
    }
    if (result === 'unchanged') return;
    this.totals[result]++;
    this.log.example(title);
  }
}

function isUndone(found: FoundCard | undefined): boolean {
  return found?.status === 'dropped' && found.record?.fingerprints?.status === UNDONE;
}

/** Returns what the card would be, had nobody edited it here. An undo that dropped it does not count as an edit. */
function baselineOf(found: FoundCard): Fingerprints {
  return { ...lastImported(found.record), ...(isUndone(found) && fingerprintsOf({ status: 'dropped' })) };
}

/** Returns the columns that only a new card takes from its file. */
function originsOf({ externalKey, createdAt, updatedAt, closedAt }: IncomingCard, now: string): CardPatch {
  const created = createdAt ?? closedAt ?? updatedAt ?? now;
  return { externalKey, createdAt: created, updatedAt: updatedAt ?? closedAt ?? created };
}
