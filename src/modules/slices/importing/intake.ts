import { changedFields, isEmpty, type Context } from '../../../core/index.js';
import type { Written } from '../cards/card-writer.js';
import type { SliceEvent } from '../slices.events.js';
import { putRecords, type FoundCard, type ImportRecord } from './import.repository.js';
import { lastImported, withoutBlanks, type Merge } from './merging.js';
import type { IncomingCard, PortableNote } from './portable-card.js';

/** What one card takes from its row of the file. */
export interface Intake extends Merge {
  card: IncomingCard;
  found?: FoundCard;
  /** Whether the card is known not to have changed since the file's values were its own. */
  isUnedited: boolean;
  notes: PortableNote[];
}

type Outcome = Intake & { written: Written<SliceEvent> };

export function isWritten({ found, taken, notes }: Intake): boolean {
  return !found || taken.length > 0 || notes.length > 0;
}

/** Records what each card took, for the next import to compare with. */
export async function saveRecords(context: Context, outcomes: Outcome[]): Promise<void> {
  putRecords(context, outcomes.filter((one) => one.found && isWritten(one)).map(recordOf));
  // There is nothing to undo where the record goes with its new card, or a card and its file have merely come to agree.
  const unrecorded = outcomes.filter(
    (one) => !one.found || (!isWritten(one) && !isEmpty(changedFields(lastImported(one.found.record), one.imported))),
  );
  if (unrecorded.length > 0) await context.unrecorded(async () => putRecords(context, unrecorded.map(recordOf)));
}

function recordOf({ card, found, imported, written }: Outcome): ImportRecord {
  return {
    key: card.key,
    sliceId: written.card.id,
    fingerprints: withoutBlanks(imported),
    noteIds: [...(found?.record?.noteIds ?? []), ...written.noteIds],
  };
}
