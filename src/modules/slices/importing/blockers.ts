import { groupBy, inChunks, quote, type Context, type Pass } from '../../../core/index.js';
import { BLOCKS, type ItemLinks, type LinkDraft } from '../../items/index.js';
import { pairOf, troublesOf, type Blocker, type Parenthood } from '../parts/waits.js';
import { findWaits } from '../parts/waits.repository.js';
import { findIds, findImportedBlockers } from './import.repository.js';
import { ImportedCardEntity } from './imported-card.entity.js';
import { shownKey, type ImportLog, type IncomingCard } from './portable-card.js';

const BATCH = 2000;

/** By the cards' keys. */
interface NamedBlocker {
  from: string;
  to: string;
  line: number;
}

type FileBlocker = Blocker & { named: NamedBlocker };

/** A file's blockers. They are linked once all its cards are there, since a row may name a later one. */
export class ImportedBlockers {
  private readonly named: NamedBlocker[] = [];
  private readonly ids = new Map<string, number>();
  /** The lines, by key, of the cards for which the file says what they wait for, even if that is nothing. */
  private readonly listed = new Map<string, number>();
  private readonly inFile = new Set<number>();
  private readonly held = new Set<string>();

  constructor(
    private readonly pass: Pass,
    private readonly links: ItemLinks,
    private readonly log: ImportLog,
  ) {}

  collect({ key, line, blockedBy, blocks = [] }: IncomingCard, id: number): void {
    this.ids.set(key, id);
    this.inFile.add(id);
    if (blockedBy) this.listed.set(key, line);
    for (const from of blockedBy ?? []) this.named.push({ from, to: key, line });
    for (const to of blocks) this.named.push({ from: key, to, line });
  }

  /** What a held card waits for stays as it is. */
  leaveAlone(key: string): void {
    this.held.add(key);
  }

  /** Returns the ids, by key, of the file's cards and of those among `keys` that were there before. */
  async idsWith(keys: string[]): Promise<ReadonlyMap<string, number>> {
    const elsewhere = new Set(keys.filter((key) => !this.ids.has(key)));
    for (const batch of inChunks([...elsewhere], BATCH)) {
      const names = batch.map((key) => ({ key, externalKey: key }));
      for (const [key, id] of await this.pass.step((context) => findIds(context, names))) this.ids.set(key, id);
    }
    return this.ids;
  }

  isLeftAlone(key: string): boolean {
    return this.held.has(key);
  }

  /** A blocker that was imported and has been unlinked here stays unlinked. One that has left the file goes. */
  async link(newParents: readonly Parenthood[]): Promise<void> {
    if (this.named.length === 0 && this.listed.size === 0) return;
    const wanted = await this.resolve();
    const [stored, last] = [await this.pass.step(findWaits), await this.pass.step(findImportedBlockers)];
    const existing = new Map(stored.blockers.map((blocker) => [pairOf(blocker), blocker]));
    const gone: Blocker[] = [];
    const records = new Map<string, number[]>();
    for (const [key, line] of [...this.listed].filter(([listed]) => last.has(listed))) {
      const to = this.ids.get(key)!;
      const stays = (from: number): boolean => !this.inFile.has(from) || wanted.has(pairOf({ from, to }));
      const left = last.get(key)!.filter((from) => !stays(from));
      if (left.length > 0) records.set(key, last.get(key)!.filter(stays));
      for (const from of left.filter((id) => existing.delete(pairOf({ from: id, to })))) {
        gone.push({ from, to });
        this.log.remark(line, 'A blocker that the file no longer lists was unlinked.');
      }
    }

    const wasImported = ({ from, named }: FileBlocker): boolean => last.get(named.to)?.includes(from) ?? false;
    const missing = [...wanted.values()].filter((blocker) => !existing.has(pairOf(blocker)));
    const fresh = missing.filter((blocker) => !wasImported(blocker));
    // A preview has not written its parents.
    const parents = [...new Map([...stored.parents, ...newParents].map((one) => [one.id, one])).values()];
    const refused = troublesOf({ blockers: [...existing.values()], parents }, { blockers: fresh });
    const added = fresh.filter((blocker) => !refused.has(blocker));
    for (const { named } of missing.filter(wasImported)) this.skip(named, 'that was unlinked here');
    for (const { named } of fresh.filter((blocker) => refused.has(blocker)))
      this.skip(named, 'that would close a cycle');
    for (const [key, own] of groupBy(added, ({ named }) => named.to)) {
      records.set(key, [...(records.get(key) ?? last.get(key) ?? []), ...own.map(({ from }) => from)]);
    }

    if (!this.pass.isPreview) {
      await this.pass.step(async (context) => {
        for (const batch of inChunks(gone, BATCH)) await this.links.removeAll(context, batch.map(asLink));
        for (const batch of inChunks(added, BATCH)) await this.links.addAll(context, batch.map(asLink));
        for (const batch of inChunks([...records], BATCH)) await this.record(context, batch);
      });
    }
    this.log.count('link', 'created', added.length);
    this.log.count('link', 'updated', gone.length);
    this.log.count('link', 'unchanged', wanted.size - missing.length);
  }

  private async resolve(): Promise<Map<string, FileBlocker>> {
    const ids = await this.idsWith(this.named.flatMap(({ from, to }) => [from, to]));
    const wanted = new Map<string, FileBlocker>();
    for (const named of this.named.filter(({ to }) => !this.held.has(to))) {
      const [from, to] = [ids.get(named.from), ids.get(named.to)];
      if (from && to) wanted.set(pairOf({ from, to }), { from, to, named });
      else this.skip(named, 'one of them is neither in this file nor imported before');
    }
    return wanted;
  }

  private async record({ db, actor }: Context, records: [key: string, blockerIds: number[]][]): Promise<void> {
    const workspaceId = actor.workspace.id;
    const rows = records.map(([key, blockerIds]) => ({ key, workspaceId, sliceId: this.ids.get(key), blockerIds }));
    await db.table(ImportedCardEntity).insertMany(rows, 'replace');
  }

  private skip({ from, to, line }: NamedBlocker, why: string): void {
    const [blocker, waiter] = [from, to].map((key) => quote(shownKey(key)));
    this.log.skip('link', line, `${blocker} was not made to block ${waiter}: ${why}.`);
  }
}

function asLink({ from, to }: Blocker): LinkDraft {
  return { from: { kind: 'slice', ref: String(from) }, relation: BLOCKS, to: { kind: 'slice', ref: String(to) } };
}
