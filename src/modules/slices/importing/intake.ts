import { changedFields, isEmpty, type Context } from '../../../core/index.js';
import type { Written } from '../cards/card-writer.js';
import type { SliceEvent } from '../slices.events.js';
import type { FoundCard } from './import.repository.js';
import { ImportedCardEntity } from './imported-card.entity.js';
import { lastImported, type Merge } from './merging.js';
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
  const { db, actor } = context;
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
  if (agreed.length > 0) await context.unrecorded(() => save(agreed));
}
