import { Injectable } from '@nestjs/common';
import { groupBy, reasonToRefuse, Refusal, type Context, type EventDraft } from '../../../core/index.js';
import { Database } from '../../../platform/index.js';
import { HistoryDomains } from '../domain.js';
import type { UndoInput, UndoOutcome } from '../history.dto.js';
import type { ChangeRow } from '../reading/changes.repository.js';
import { entriesToUndo } from '../reading/entries.repository.js';
import { Outlines } from '../reading/outlines.js';
import { HistoryRecorder } from '../recorder.repository.js';
import type { Scopes } from '../scopes.js';
import type { Entry } from '../tables.js';
import { blaming, Collision, type Obstacle } from './collision.js';
import { DryRuns } from './dry-runs.js';
import { LaterWork } from './later-work.js';
import { Plan, type Step, type UndoTerms } from './plan.js';
import { planOf, requireAsPlanned, selectChanges, stillToUndo } from './selection.js';
import { whatStays } from './stays.js';
import { changeInProgress, markUndone } from './undo.repository.js';

/** A change that stays can make others stay, and each such round does the work again. */
const MAX_ROUNDS = 50;
/** From this many rows of a table, writing in bulk saves more than it costs to set up. */
const BULK_ROWS = 200;

interface Selection {
  scopes: Scopes;
  /** Both are newest first. */
  changes: ChangeRow[];
  entries: Entry[];
}

interface Reverted {
  /** The ids of the changes, newest first. */
  undone: string[];
  skipped: Obstacle[];
  events: EventDraft[];
}

@Injectable()
export class UndoService {
  constructor(
    private readonly database: Database,
    private readonly domains: HistoryDomains,
    private readonly dryRuns: DryRuns,
    private readonly outlines: Outlines,
    private readonly recorder: HistoryRecorder,
  ) {}

  /** A dry run does all the work and rolls it back, so it meets every refusal that the real one would. */
  async undo(context: Context, asked: UndoInput): Promise<UndoOutcome> {
    const { db, actor } = context;
    const { dryRun = false } = asked;
    await db.lock(`undo:${actor.workspace.id}`);
    const input = dryRun ? asked : { ...asked, plan: await this.dryRuns.takePlan(context, asked) };
    const scopes = await this.domains.scopes(context);
    const changes = await selectChanges(context, input, scopes);
    const changeIds = changes.map((change) => change.id);
    const recorded = await entriesToUndo(db, changeIds, Object.values(this.domains.tables));
    const entries = this.toTakeBack(recorded, changes, scopes);
    if (entries.length === 0 && !input.skipConflicts) {
      throw new Refusal(
        'refused',
        "That only added to a card's activity, which is never removed. Withdraw a decision, or add a correction.",
      );
    }

    const rollBack = await db.savepoint();
    const { undone, skipped, events } = await this.revertOrSkip(context, input, { scopes, changes, entries }, rollBack);
    requireAsPlanned(input, undone);
    const id = await changeInProgress(db);
    await this.recorder.placeEarly(db, id);
    // The undo may have brought a map back, which widens what the actor sees.
    const outline = (await this.outlines.of(context, [id], await this.domains.scopes(context)))[0]!;
    const stays = await whatStays(context, this.domains, skipped, { changeIds, key: input.key });
    const outcome = { undone: undone.length, dryRun, ...outline, ...stays };
    if (dryRun) {
      await rollBack();
      const plan = planOf(changes, undone);
      await this.dryRuns.remember(context, input, plan);
      return { ...outcome, id: null, plan };
    }
    if (undone.length > 0) await markUndone(db, undone, id);
    for (const event of events) context.emit(event);
    return { ...outcome, id: outline.itemCount === 0 ? null : id };
  }

  private toTakeBack(recorded: Entry[], changes: ChangeRow[], scopes: Scopes): Entry[] {
    for (const entry of this.domains.all.flatMap((domain) => domain.incidental?.(recorded) ?? []))
      entry.incidental = true;
    const entries = recorded.filter((entry) => entry.incidental || entry.scopes.length > 0);
    const times = new Map(changes.map(({ id, at }) => [id, Date.parse(at)]));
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

  /** With `skipConflicts`, a change that meets an obstacle stays whole, and the rest are tried again without it. */
  private async revertOrSkip(
    context: Context,
    { claim, skipConflicts }: UndoInput,
    selection: Selection,
    rollBack: () => Promise<unknown>,
  ): Promise<Reverted> {
    const skipped: Obstacle[] = [];
    let { changes, entries } = selection;
    for (let round = 0; round < MAX_ROUNDS; round++) {
      const events: EventDraft[] = [];
      const later = new LaterWork(context, this.domains, this.outlines, selection.scopes, changes);
      try {
        const emit = (event: unknown): void => void events.push(event as EventDraft);
        await this.revert({ ...context, emit }, entries, { claim, workedOnSince: (item) => later.has(item) });
        const reversed = new Set(entries.map((entry) => entry.changeId));
        return { undone: changes.map(({ id }) => id).filter((id) => reversed.has(id)), skipped, events };
      } catch (error) {
        if (!(error instanceof Collision)) throw error;
        await rollBack();
        const blame = blaming(entries, this.domains.tables);
        const met = skipConflicts ? error.obstacles.map((obstacle) => ({ ...obstacle, changes: blame(obstacle) })) : [];
        const staying = new Set(met.flatMap((obstacle) => obstacle.changes));
        if (staying.size === 0) throw await later.refusalFor(error);
        skipped.push(...met);
        changes = stillToUndo(changes.filter(({ id }) => !staying.has(id)));
        const left = new Set(changes.map(({ id }) => id));
        entries = entries.filter(({ changeId }) => left.has(changeId));
      }
    }
    throw new Refusal('too_large', 'Too many of those changes build on ones that must stay. Send a later `since`.');
  }

  private async revert(context: Context, entries: Entry[], terms: UndoTerms): Promise<void> {
    const owners = new Map(this.domains.all.flatMap((domain) => domain.tables.map(({ name }) => [name, domain])));
    const byDomain = groupBy(entries, ({ table }) => owners.get(table));
    const involved = this.domains.all.filter((domain) => byDomain.has(domain));
    for (const domain of involved) {
      const reason = reasonToRefuse(context.actor, domain.permissions.write, true);
      if (reason) throw new Refusal('forbidden', reason);
      await domain.lockForUndo(context, byDomain.get(domain)!);
    }
    const plan = await Plan.of(context.db, entries, this.domains.tables, terms);
    await this.inBulkIfLarge(context, plan, async () => {
      for (const domain of involved) await domain.revert(context, plan);
      for (const domain of involved) await domain.verify?.(context, plan);
    });
  }

  private inBulkIfLarge({ db }: Context, plan: Plan, write: () => Promise<void>): Promise<void> {
    const tablesWithMany = (isCounted: (step: Step) => boolean): string[] =>
      Object.values(this.domains.tables)
        .filter(({ entity }) => (plan.steps(entity) as Step[]).filter(isCounted).length >= BULK_ROWS)
        .map(({ name }) => name);
    const [losing, gaining] = [tablesWithMany(({ to }) => !to), tablesWithMany(({ to }) => !!to)];
    const deleting = (): Promise<void> => this.database.keepingKeysInBulk(db, 'DELETE', losing, write);
    return gaining.length > 0 ? this.database.addingInBulk(db, deleting) : deleting();
  }
}
