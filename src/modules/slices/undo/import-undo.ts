// What an undo does about the records that imports keep, and about the notes that those brought.
import { isDeepStrictEqual } from 'node:util';
import { Any } from 'typeorm';
import type { Db } from '../../../core/index.js';
import { differences, TableWriter, type Entry, type Step } from '../../history/index.js';
import { ActivityEntity } from '../activity/activity.entity.js';
import { byField, FIELD_NAMES } from '../cards/card-fields.js';
import { ImportedCardEntity } from '../importing/imported-card.entity.js';
import { fingerprintsOf, lastImported, UNDONE } from '../importing/merging.js';
import { withCardPresent, type CardStep } from './card-steps.js';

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

/**
 * A card that is dropped in place of being deleted keeps its records, which let the next import reopen it. Returns the steps
 * that are left to write.
 */
export async function keepRecordsOfDropped(db: Db, imports: ImportStep[], dropped: CardStep[]): Promise<ImportStep[]> {
  if (dropped.length === 0) return imports;
  const cards = new Map(dropped.map(({ row, to }) => [row.id, to!]));
  const records = await db.table(ImportedCardEntity).findBy({ sliceId: Any([...cards.keys()]) });
  const kept = records.map((record) => {
    const card = cards.get(record.sliceId)!;
    const [area, parentId] = [card.areaId, card.parentId].map((id) => (id === null ? null : undefined));
    const undone = { status: UNDONE, ...fingerprintsOf({ area, parentId }) };
    return { ...record, fingerprints: { ...lastImported(record), ...undone }, blockerIds: [] };
  });
  await db.table(ImportedCardEntity).updateMany(kept);
  return imports.filter(({ row }) => !cards.has(row.sliceId));
}

/** Call it once the cards are written. Returns the imported notes that are to come back. */
export async function writeRecords(db: Db, imports: ImportStep[]): Promise<number[]> {
  // A record that has since been made for another card goes or stays with that card.
  const steps = (await withCardPresent(db, imports)).map((step) =>
    step.to && step.to.sliceId !== step.from?.sliceId ? { ...step, from: null } : step,
  );
  if (steps.length === 0) return [];
  await db.table(ActivityEntity).delete({ id: Any(notesOnlyIn('from', steps)) });
  const records = new TableWriter(db, ImportedCardEntity, steps);
  await records.remove();
  await records.update();
  const returning = steps.flatMap(({ from, to }) => (!from && to ? to : []));
  await db.table(ImportedCardEntity).insertMany(returning, 'skip');
  return notesOnlyIn('to', steps);
}

/** Returns the imported notes that the steps take away, or bring back. */
function notesOnlyIn(side: 'from' | 'to', imports: ImportStep[]): number[] {
  return imports.flatMap((step) => {
    const others = new Set(step[side === 'from' ? 'to' : 'from']?.noteIds);
    return step[side]?.noteIds.filter((id) => !others.has(id)) ?? [];
  });
}
