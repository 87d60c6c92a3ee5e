import { isAssistant, overlaid, quote, Refusal, type Pass } from '../../../core/index.js';
import { fieldsIn } from '../cards/card-fields.js';
import type { ImportCause } from '../cards/cause.js';
import { transition } from '../cards/transition.js';
import type { ImportedBlockers } from './blockers.js';
import type { Filing } from './filing.js';
import type { FoundCard } from './import.repository.js';
import type { Fingerprints } from './imported-card.entity.js';
import { isWritten, type Intake } from './intake.js';
import { BLANK, fingerprintsOf, lastImported, merge, missingNotes, UNDONE } from './merging.js';
import { ownNumberOf, type ImportLog, type IncomingCard } from './portable-card.js';

/** Decides what each row of one file brings to its card. It reads and writes nothing. */
export class Intakes {
  private readonly matched = new Set<number>();

  constructor(
    private readonly pass: Pass,
    private readonly log: ImportLog,
    private readonly around: { filing: Filing; blockers: ImportedBlockers },
    private readonly causeOf: (row: IncomingCard) => ImportCause,
  ) {}

  /** Merges each row with its card. Skipped rows are left out. */
  of(cards: IncomingCard[], found: Map<string, FoundCard>): Intake[] {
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
    const parentId = given.parent === null ? null : undefined;
    const card = this.outOfArchive(overlaid(given, { status, parentId }), found);
    const isUnedited = !found || this.isUnedited(card, found);
    const merged = found
      ? merge(fingerprintsOf(card), fingerprintsOf(found), baselineOf(found), isUnedited)
      : merge(fingerprintsOf(card), BLANK, BLANK, isUnedited);
    const intake = {
      card,
      found,
      isUnedited,
      notes: missingNotes(card.notes, found?.notes ?? [], actor.email),
      ...merged,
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

  private outOfArchive(card: IncomingCard, found: FoundCard | undefined): IncomingCard {
    if (!card.area || card.area === found?.area || !this.around.filing.isArchived(card.area)) return card;
    this.log.remark(card.line, `The area ${quote(card.area)} is archived, so the card was not filed there.`);
    return { ...card, area: undefined };
  }

  private isUnedited({ key, updatedAt }: IncomingCard, found: FoundCard): boolean {
    const isOwn = ownNumberOf(this.pass.actor.workspace.id, key) !== undefined;
    return isOwn ? updatedAt === found.updatedAt : found.version === 1;
  }
}

function isUndone(found: FoundCard | undefined): boolean {
  return found?.status === 'dropped' && found.record?.fingerprints?.status === UNDONE;
}

/** Returns what the card would be, had nobody edited it here. An undo that dropped it does not count as an edit. */
function baselineOf(found: FoundCard): Fingerprints {
  return { ...lastImported(found.record), ...(isUndone(found) && fingerprintsOf({ status: 'dropped' })) };
}
