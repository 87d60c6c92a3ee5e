import { setImmediate as nextTurn } from 'node:timers/promises';
import { listed, overlaid, Refusal, type Context, type Pass } from '../../../core/index.js';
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
import type { IndexDeferral } from './index-deferral.js';
import { isWritten, saveRecords, type Intake } from './intake.js';
import { Intakes } from './intakes.js';
import type { ImportedParents } from './parents.js';
import type { ImportLog, IncomingCard } from './portable-card.js';

/** This many changes of status are announced one by one, which is enough to wake whatever waits for a card to close. */
const MAX_STATUS_EVENTS = 50;
const STATUS_EVENTS: CardEvent['type'][] = ['slice.reopened', 'slice.shipped', 'slice.dropped'];

/** What an import has read of its workspace. */
interface Surroundings {
  members: ReadonlySet<string>;
  filing: Filing;
  blockers: ImportedBlockers;
  parents: ImportedParents;
  indexes: IndexDeferral;
}

/** Cards that have passed the rules, with a write for each. */
interface Batch {
  intakes: Intake[];
  writes: CardWrite<SliceEvent>[];
  areasMade: number;
}

/** One file's cards on their way in. Call `write` for each batch, and then `finish`. */
export class CardImport {
  private readonly totals = { created: 0, updated: 0 };
  private readonly statusEvents: CardEvent[] = [];
  private readonly intakes: Intakes;
  private readonly now = new Date().toISOString();
  private firstWritten?: SliceEvent;
  private waiting?: Batch;

  constructor(
    private readonly pass: Pass,
    /** Completes "Imported from". */
    private readonly source: string,
    private readonly log: ImportLog,
    private readonly around: Surroundings,
  ) {
    this.intakes = new Intakes(pass, log, around, (row) => this.causeOf(row));
  }

  /** No two of a file's cards may share a key or an external key. */
  write(cards: IncomingCard[]): Promise<void> {
    this.requireMembers(cards);
    return this.pass.step(async (context) => {
      const matching = this.lockMatches(context, cards);
      // The database stores the previous batch while this one goes through the rules. That is sent a turn later, since
      // the embedded database answers at one time all that was sent together.
      const landing = nextTurn().then(() => this.land(context));
      const preparing = matching.then((found) => this.prepare(context, this.intakes.of(cards, found), landing));
      // If either fails, the other must still end before the transaction does.
      await Promise.allSettled([landing, preparing]);
      await landing;
      this.waiting = await preparing;
    });
  }

  async finish(): Promise<void> {
    const { blockers, parents } = this.around;
    await this.pass.step((context) => this.land(context));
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

  /** Returns the cards that the rows name, by key. */
  private async lockMatches(context: Context, cards: IncomingCard[]): Promise<Map<string, FoundCard>> {
    const ids = await findIds(context, cards);
    if (!this.pass.isPreview) {
      await lockCards(context, ids);
      await this.around.indexes.consider(context, 1 - ids.size / cards.length);
    }
    return findCards(context, ids);
  }

  /** It sends no statement until `landing` has ended. */
  private async prepare(context: Context, intakes: Intake[], landing: Promise<void>): Promise<Batch> {
    const { filing } = this.around;
    const areas = intakes.filter(({ taken }) => taken.includes('areaId')).flatMap(({ card }) => card.area ?? []);
    const missing = filing.missingAmong(areas);
    if (missing.length > 0) await landing;
    const areasMade = await filing.addMissing(context, missing, this.pass.isPreview);
    return { intakes, writes: intakes.map((intake) => this.writeFor(intake)), areasMade };
  }

  /** Stores the batch that is waiting, if there is one, and reports it. */
  private async land(context: Context): Promise<void> {
    if (!this.waiting) return;
    const { intakes, writes, areasMade } = this.waiting;
    const { blockers, parents } = this.around;
    const ids = this.pass.isPreview ? [] : await this.store(context, intakes, writes);
    for (const [index, intake] of intakes.entries()) {
      this.report(intake, writes[index]!.after!.title);
      // In a preview, a new card goes by an id below zero.
      const id = ids[index] ?? intake.found?.id ?? -this.totals.created;
      blockers.collect(intake.card, id);
      if (!blockers.isLeftAlone(intake.card.key)) parents.collect(intake, id);
    }
    this.log.count('area', 'created', areasMade);
  }

  private causeOf(row: IncomingCard): ImportCause {
    return { kind: 'import', actor: this.pass.actor, now: this.now, source: this.source, row };
  }

  private writeFor({ card, found, taken, notes }: Intake): CardWrite<SliceEvent> {
    const cause = this.causeOf(card);
    const isFiled = !found || taken.includes('areaId');
    const place = isFiled ? this.around.filing.placeAtEndOf(card.area ?? null) : {};
    const wanted = overlaid(fieldsIn(card, taken), found ? place : overlaid(place, originsOf(card, cause.now)));
    return { notes, isNewInBulk: !found, ...transition(found, wanted, cause) };
  }

  /** Returns the cards' ids, in order. */
  private async store(context: Context, intakes: Intake[], writes: CardWrite<SliceEvent>[]): Promise<number[]> {
    const written = await writeCards(context, writes, BRIEF);
    // This lets the writer's last statements leave, so that they run while the records are being made.
    await nextTurn();
    const outcomes = intakes.map((intake, index) => ({ written: written[index]!, ...intake }));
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

/** Returns the columns that only a new card takes from its file. */
function originsOf({ externalKey, createdAt, updatedAt, closedAt }: IncomingCard, now: string): CardPatch {
  const created = createdAt ?? closedAt ?? updatedAt ?? now;
  return { externalKey, createdAt: created, updatedAt: updatedAt ?? closedAt ?? created };
}
