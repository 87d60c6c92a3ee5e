import { Injectable } from '@nestjs/common';
import { reasonToRefuse, Refusal, type Context } from '../../../core/index.js';
import { HistoryDomains, type HistoryDomain } from '../domain.js';
import type { UndoInput, UndoOutcome } from '../history.dto.js';
import type { ChangeRow } from '../reading/changes.repository.js';
import { entriesOfChanges } from '../reading/entries.repository.js';
import { Outlines } from '../reading/outlines.js';
import type { Scopes } from '../scopes.js';
import type { Entry } from '../tables.js';
import { Collision } from './collision.js';
import { LaterWork } from './later-work.js';
import { Plan, type UndoTerms } from './plan.js';
import { selectChanges } from './selection.js';
import { changeInProgress, markUndone } from './undo.repository.js';

@Injectable()
export class UndoService {
  constructor(
    private readonly domains: HistoryDomains,
    private readonly outlines: Outlines,
  ) {}

  /** A dry run does all the work and rolls it back, so it meets every refusal that the real one would. */
  async undo(context: Context, input: UndoInput): Promise<UndoOutcome> {
    const { db, actor } = context;
    const { dryRun = false, claim } = input;
    await db.lock(`undo:${actor.workspace.id}`);
    const scopes = await this.domains.scopes(context);
    const changes = await selectChanges(context, input, scopes);
    const entries = await this.entriesOf(context, changes, scopes);
    const later = new LaterWork(context, this.domains, scopes, changes);

    const rollBack = await db.savepoint();
    const terms: UndoTerms = { claim, workedOnSince: (item) => later.has(item) };
    await this.revert(dryRun ? { ...context, emit() {} } : context, entries, terms).catch(async (error: unknown) => {
      if (!(error instanceof Collision)) throw error;
      await rollBack();
      throw await later.refusalFor(error);
    });
    const id = await changeInProgress(db);
    const outline = await this.outlines.soFar(context, id);
    const reversed = new Set(entries.map((entry) => entry.changeId));
    const undone = changes.map((change) => change.id).filter((changeId) => reversed.has(changeId));
    if (dryRun) await rollBack();
    else await markUndone(db, undone, id);
    return { undone: undone.length, id: dryRun || outline.itemCount === 0 ? null : id, dryRun, ...outline };
  }

  /** What there is to take back, newest first. */
  private async entriesOf({ db }: Context, changes: ChangeRow[], scopes: Scopes): Promise<Entry[]> {
    const { tables, all } = this.domains;
    const times = new Map(changes.map(({ id, at }) => [id, Date.parse(at)]));
    const recorded = await entriesOfChanges(db, [...times.keys()], Object.keys(tables));
    for (const entry of all.flatMap((domain) => domain.incidental?.(recorded) ?? [])) entry.incidental = true;
    const entries = recorded
      .filter((entry) => entry.incidental || entry.scopes.length > 0)
      .filter((entry) => entry.before || !tables[entry.table]!.permanent);
    if (entries.length === 0) {
      throw new Refusal('refused', "That only added to a card's activity, which is never removed. Add a correction.");
    }
    const isInSight = (entry: Entry): boolean =>
      entry.scopes.every((scope) => (scopes[scope] ?? Infinity) <= times.get(entry.changeId)!);
    if (entries.some((entry) => !entry.incidental && !isInSight(entry))) {
      throw new Refusal(
        'forbidden',
        'Part of that is beyond what this key reaches. Ask someone who reaches all of it.',
      );
    }
    return entries;
  }

  private async revert(context: Context, entries: Entry[], terms: UndoTerms): Promise<void> {
    const entriesIn = (domain: HistoryDomain): Entry[] =>
      entries.filter((entry) => domain.tables.some(({ name }) => name === entry.table));
    const involved = this.domains.all.filter((domain) => entriesIn(domain).length > 0);
    for (const domain of involved) {
      const reason = reasonToRefuse(context.actor, domain.permissions.write, true);
      if (reason) throw new Refusal('forbidden', reason);
      await domain.lockForUndo(context, entriesIn(domain));
    }
    const plan = await Plan.of(context.db, entries, this.domains.tables, terms);
    for (const domain of involved) await domain.revert(context, plan);
    for (const domain of involved) await domain.verify?.(context, plan);
  }
}
