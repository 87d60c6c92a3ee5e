// What an undo does about the records that imports keep, and about the notes that those brought.
import type { Db } from '../../../core/index.js';
import { TableWriter, type Step } from '../../history/index.js';
import { ImportedCardEntity } from '../importing/imported-card.entity.js';
import { fingerprintsOf, UNDONE } from '../importing/merging.js';
import type { CardStep } from './card-steps.js';

export type ImportStep = Step<ImportedCardEntity>;

/** A card that is dropped in place of being deleted keeps its record, which lets the next import bring it back to life. */
export function keepRecordsOfSpared(imports: ImportStep[], spared: CardStep[]): void {
  const cards = new Map(spared.map((step) => [step.row.id, step]));
  for (const step of imports.filter(({ from, to }) => from && !to)) {
    const card = cards.get(step.row.sliceId);
    if (!card) continue;
    const undone = { status: UNDONE, ...fingerprintsOf({ area: card.to!.areaId === null ? null : undefined }) };
    step.to = { ...step.from!, ...undone, blockerIds: [] };
  }
}

/** The imported notes that the steps take away, or bring back. */
export function notesOnlyIn(side: 'from' | 'to', imports: ImportStep[]): number[] {
  return imports.flatMap((step) => {
    const others = new Set(step[side === 'from' ? 'to' : 'from']?.noteIds);
    return step[side]?.noteIds.filter((id) => !others.has(id)) ?? [];
  });
}

/** Call it once the cards are written. A record cannot come back without its card. */
export async function writeRecords(db: Db, imports: ImportStep[]): Promise<void> {
  if (imports.length === 0) return;
  const cards = await db.rows<{ id: number }>('SELECT id FROM slices WHERE id = ANY($1)', [
    imports.map(({ row }) => row.sliceId),
  ]);
  const present = new Set(cards.map(({ id }) => id));
  const steps = imports.filter(({ row }) => present.has(row.sliceId));
  await db.rows('DELETE FROM slice_activity WHERE id = ANY($1)', [notesOnlyIn('from', steps)]);
  await new TableWriter(db, ImportedCardEntity, steps).writeAll();
}
