// What an undo does about the records that imports keep, and about the notes that those brought.
import { isDeepStrictEqual } from 'node:util';
import { Any } from 'typeorm';
import type { Db } from '../../../core/index.js';
import { differences, TableWriter, type Entry, type Step } from '../../history/index.js';
import { ActivityEntity } from '../activity/activity.entity.js';
import { byField, FIELD_NAMES } from '../cards/card-fields.js';
import { SliceEntity } from '../cards/slice.entity.js';
import { ImportedCardEntity } from '../importing/imported-card.entity.js';
import { fingerprintsOf, lastImported, UNDONE } from '../importing/merging.js';
import type { CardStep } from './card-steps.js';

export type ImportStep = Step<ImportedCardEntity>;

/**
 * Takes an update of a record back one fingerprint at a time, as history does with columns. Returns undefined if something
 * that the update set has been set otherwise since.
 */
export function rewindRecord(
  { before, after }: Entry<ImportedCardEntity>,
  row: ImportedCardEntity,
): ImportedCardEntity | undefined {
  if (!before || !after) return undefined;
  const [old, updated, current] = [partsOf(before), partsOf(after), partsOf(row)];
  const changed = differences(old, updated);
  const isOverwritten = (name: string): boolean =>
    ![old, updated].some((side) => isDeepStrictEqual(side[name], current[name]));
  if (changed.some(isOverwritten)) return undefined;
  const names = FIELD_NAMES.filter((name) => changed.includes(name));
  const restored = byField(names, (name) => lastImported(before)[name]);
  return { ...row, ...before, fingerprints: { ...row.fingerprints, ...restored } };
}

function partsOf({ fingerprints, ...columns }: Partial<ImportedCardEntity>): Record<string, unknown> {
  return { ...columns, ...lastImported({ fingerprints }) };
}

/** A card that is dropped in place of being deleted keeps its record, which lets the next import reopen it. */
export function keepRecordsOfDropped(imports: ImportStep[], dropped: CardStep[]): void {
  const cards = new Map(dropped.map((step) => [step.row.id, step]));
  for (const step of imports.filter(({ from, to }) => from && !to)) {
    const card = cards.get(step.row.sliceId);
    if (!card) continue;
    const [area, parentId] = [card.to!.areaId, card.to!.parentId].map((id) => (id === null ? null : undefined));
    const undone = { status: UNDONE, ...fingerprintsOf({ area, parentId }) };
    step.to = { ...step.from!, fingerprints: { ...lastImported(step.from), ...undone }, blockerIds: [] };
  }
}

/** Returns the imported notes that the steps take away, or bring back. */
export function notesOnlyIn(side: 'from' | 'to', imports: ImportStep[]): number[] {
  return imports.flatMap((step) => {
    const others = new Set(step[side === 'from' ? 'to' : 'from']?.noteIds);
    return step[side]?.noteIds.filter((id) => !others.has(id)) ?? [];
  });
}

/** Call it once the cards are written. A record cannot come back without its card. */
export async function writeRecords(db: Db, imports: ImportStep[]): Promise<void> {
  if (imports.length === 0) return;
  const where = { id: Any(imports.map(({ row }) => row.sliceId)) };
  const cards = await db.table(SliceEntity).find({ select: { id: true }, where });
  const present = new Set(cards.map(({ id }) => id));
  const steps = imports.filter(({ row }) => present.has(row.sliceId));
  await db.table(ActivityEntity).delete({ id: Any(notesOnlyIn('from', steps)) });
  await new TableWriter(db, ImportedCardEntity, steps).writeAll();
}
