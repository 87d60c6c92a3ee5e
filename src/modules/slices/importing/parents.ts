import { inChunks, quote, type Context, type Pass } from '../../../core/index.js';
import { writeCards, writeParentsOfNew } from '../cards/card-writer.js';
import type { ImportCause } from '../cards/cause.js';
import { BRIEF } from '../cards/selections.repository.js';
import { transition } from '../cards/transition.js';
import { TROUBLES } from '../parts/parents.js';
import { troublesOf, type Parenthood } from '../parts/waits.js';
import { findWaits } from '../parts/waits.repository.js';
import type { SliceEvent } from '../slices.events.js';
import { findCards } from './import.repository.js';
import { ImportedCardEntity, type Fingerprints } from './imported-card.entity.js';
import type { Intake } from './intake.js';
import { fingerprintsOf, merge } from './merging.js';
import { shownKey, type ImportLog } from './portable-card.js';

const BATCH = 2000;

/** A card for which its file names a parent. */
interface Part extends Pick<Intake, 'imported' | 'isUnedited'> {
  id: number;
  key: string;
  line: number;
  parentKey: string;
  /** Undefined for a card that this import made. */
  found?: { ref: string; parentId: number | null };
}

type Placed = Part & Parenthood;

/** A file's parents. They are set once all its cards are there, since a row may name a later one. */
export class ImportedParents {
  private readonly parts: Part[] = [];
  private taken: Placed[] = [];

  constructor(
    private readonly pass: Pass,
    /** Completes "Imported from". */
    private readonly source: string,
    private readonly log: ImportLog,
  ) {}

  get parentKeys(): string[] {
    return this.parts.map(({ parentKey }) => parentKey);
  }

  /** The parents that were set, or in a preview would be. */
  get added(): readonly Parenthood[] {
    return this.taken;
  }

  collect({ card: { key, line, parent }, found, imported, isUnedited }: Intake, id: number): void {
    if (!parent) return;
    const stored = found && { ref: found.ref, parentId: found.parentId };
    this.parts.push({ id, key, line, parentKey: parent, found: stored, imported, isUnedited });
  }

  /** Returns one of the cards that were there before and have changed, if any. `ids` has the parents by their keys. */
  async set(ids: ReadonlyMap<string, number>): Promise<SliceEvent | undefined> {
    if (this.parts.length === 0) return undefined;
    const [wanted, agreed]: [Placed[], Placed[]] = [[], []];
    for (const part of this.parts) {
      const parentId = ids.get(part.parentKey);
      if (!parentId) this.skip(part, 'it is neither in this file nor imported before');
      else if (parentId === part.found?.parentId) agreed.push({ ...part, parentId });
      else if (yieldsToFile(part, parentId)) wanted.push({ ...part, parentId });
      else this.log.remark(part.line, `${part.found!.ref} keeps its parent, as edited here.`);
    }
    this.taken = await this.withoutTrouble(wanted);
    this.log.count('parent', 'created', this.taken.filter(({ found }) => !found?.parentId).length);
    this.log.count('parent', 'updated', this.taken.filter(({ found }) => found?.parentId).length);
    this.log.count('parent', 'unchanged', agreed.length);
    if (this.pass.isPreview) return undefined;

    let changed: SliceEvent | undefined;
    for (const batch of inChunks(this.taken, BATCH)) {
      const [card] = await this.pass.step((context) => this.write(context, batch));
      changed ??= card;
    }
    // Where a card and its file have merely come to agree, there is nothing to undo.
    const unrecorded = agreed.filter((part) => part.imported.parentId !== fingerprintOf(part).parentId);
    for (const batch of inChunks(unrecorded, BATCH)) {
      await this.pass.step((context) => context.unrecorded(() => record(context, batch)));
    }
    return changed;
  }

  /** A card that is refused a new parent keeps its old one, so the rest are tried again beside that. */
  private async withoutTrouble(wanted: Placed[]): Promise<Placed[]> {
    const stored = await this.pass.step(findWaits);
    for (let parents = wanted; ;) {
      const troubles = troublesOf(stored, { parents });
      const refused = parents.filter((part) => troubles.has(part));
      for (const part of refused) this.skip(part, `that would ${TROUBLES[troubles.get(part)!]}`);
      parents = parents.filter((part) => !troubles.has(part));
      if (!refused.some(({ found }) => found?.parentId)) return parents;
    }
  }

  private async write(context: Context, parts: Placed[]): Promise<SliceEvent[]> {
    const old = parts.filter(({ found }) => found);
    const cards = await findCards(context, new Map(old.map(({ key, id }) => [key, id])));
    const steps = old.map(({ key, line, parentId }) => {
      const now = new Date().toISOString();
      const cause: ImportCause = { kind: 'import', actor: context.actor, now, source: this.source, row: { line } };
      return transition(cards.get(key)!, { parentId }, cause);
    });
    const written = await writeCards(context, steps, BRIEF);
    await writeParentsOfNew(
      context,
      parts.filter(({ found }) => !found),
    );
    await record(context, parts);
    return written.map(({ card }) => card);
  }

  private skip({ key, parentKey, line }: Part, why: string): void {
    this.log.skip(
      'parent',
      line,
      `${quote(shownKey(key))} was not made part of ${quote(shownKey(parentKey))}: ${why}.`,
    );
  }
}

function fingerprintOf({ parentId }: { parentId: number | null }): Fingerprints {
  return fingerprintsOf({ parentId });
}

function yieldsToFile({ found, imported, isUnedited }: Part, parentId: number): boolean {
  return !found || merge(fingerprintOf({ parentId }), fingerprintOf(found), imported, isUnedited).taken.length > 0;
}

function record({ db, actor }: Context, parts: Placed[]): Promise<void> {
  const rows = parts.map((part) => ({
    key: part.key,
    workspaceId: actor.workspace.id,
    sliceId: part.id,
    fingerprints: { ...part.imported, ...fingerprintOf(part) },
  }));
  return db.table(ImportedCardEntity).insertMany(rows, 'replace');
}
