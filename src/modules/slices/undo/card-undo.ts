import { Injectable } from '@nestjs/common';
import { isAssistant, type Context } from '../../../core/index.js';
import { collideOn, TableWriter, type Plan, type Step } from '../../history/index.js';
import { BLOCKS } from '../../items/index.js';
import { ActivityEntity } from '../activity/activity.entity.js';
import { AreaEntity } from '../areas/area.entity.js';
import { milestoneEvents, sliceEvent } from '../cards/slice-changes.js';
import { SUMMARY_COLUMNS } from '../cards/slice-rows.js';
import { SliceEntity } from '../cards/slice.entity.js';
import type { Slice } from '../cards/slices.dto.js';
import { Claims } from '../claims/claims.js';
import { ImportedCardEntity } from '../importing/imported-card.entity.js';
import { changedColumns, describeStep, settleStep, type CardStep } from './card-steps.js';
import { keepRecordsOfSpared, notesOnlyIn, writeRecords, type ImportStep } from './import-undo.js';

/** Past this many, the cards of an import go or come back under one event, as they arrived. */
const IMPORTED_CARDS_ANNOUNCED = 100;

type AreaStep = Step<AreaEntity>;
/** Without their texts, which nothing here reads. */
type Cards = Map<number, Slice>;

@Injectable()
export class CardUndo {
  constructor(private readonly claims: Claims) {}

  async revert(context: Context, plan: Plan): Promise<void> {
    const { db, actor } = context;
    const cards: CardStep[] = plan.steps(SliceEntity);
    const areas: AreaStep[] = plan.steps(AreaEntity);
    const imports: ImportStep[] = plan.steps(ImportedCardEntity);
    const before = await readCards(context, cards);
    await this.requireUnheld(context, [...before.values()], plan.terms.claim);
    keepRecordsOfSpared(imports, await spareAnnotated(context, cards, areas));
    for (const step of cards) settleStep(actor, step, before.get(step.row.id)?.ref);

    const [cardRows, areaRows] = [new TableWriter(db, SliceEntity, cards), new TableWriter(db, AreaEntity, areas)];
    await areaRows.update();
    await areaRows.restore();
    await db.rows('DELETE FROM slice_activity WHERE slice_id = ANY($1)', [idsOf(cards.filter(({ to }) => !to))]);
    await cardRows.writeAll();
    await areaRows.remove();
    await requirePlacesOpen(context, cards, areas);
    await writeRecords(db, imports);
    await writeActivity(context, cards, plan.steps(ActivityEntity), new Set(notesOnlyIn('to', imports)));
    const closed = cards.filter(({ from, to }) => from?.status === 'open' && to?.status !== 'open');
    await db.rows('DELETE FROM slice_claims WHERE slice_id = ANY($1) AND NOT is_run', [idsOf(closed)]);

    announceAreas(context, areas);
    const after = await readCards(context, cards);
    announceCards(context, announceInBulk(context, cards, imports, before, after), before, after);
  }

  /** A deleted card would silently free whatever waits for it, and could close cycles that nobody can unlink. */
  async requireNoBlockersLeft({ db, actor }: Context, plan: Plan): Promise<void> {
    const cards: CardStep[] = plan.steps(SliceEntity);
    const linked = await db.rows<{ item: string }>(
      ['from', 'to']
        .map(
          (end) => `SELECT 'slice:' || ${end}_ref AS item FROM item_links
                    WHERE workspace_id = $1 AND relation = '${BLOCKS}' AND ${end}_ref = ANY($2)`,
        )
        .join(' UNION '),
      [actor.workspace.id, idsOf(cards.filter(({ to }) => !to)).map(String)],
    );
    collideOn(
      linked.map(({ item }) => item),
      'has come to block or wait for another card since',
    );
  }

  private async requireUnheld(context: Context, cards: Slice[], claim?: string): Promise<void> {
    const own = await context.db.first<{ sliceId: number }>('SELECT slice_id FROM slice_claims WHERE id = $1', [claim]);
    // A claim on none of the cards is tried on the first, which refuses it as lapsed or as another card's.
    const claimed = claim && (cards.find(({ id }) => id === own?.sliceId) ?? cards[0]);
    for (const card of cards) {
      if (card === claimed) await this.claims.admitWrite(context, card, claim);
      else if (card.holder) await this.claims.admitWrite(context, card, undefined);
    }
  }
}

function idsOf(steps: Step<{ id: number }>[]): number[] {
  return steps.map(({ row }) => row.id);
}

async function readCards({ db, actor }: Context, steps: CardStep[]): Promise<Cards> {
  const cards = await db.rows<Slice>(`SELECT ${SUMMARY_COLUMNS} FROM slices WHERE workspace_id = $1 AND id = ANY($2)`, [
    actor.workspace.id,
    idsOf(steps),
  ]);
  return new Map(cards.map((card) => [card.id, card]));
}

/** Notes and decisions written here are never removed, so a card that has any is dropped where it would be deleted. */
async function spareAnnotated({ db }: Context, cards: CardStep[], areas: AreaStep[]): Promise<CardStep[]> {
  const doomed = cards.filter(({ to }) => !to);
  const annotated = await db.rows<{ sliceId: number }>(
    `SELECT DISTINCT slice_id FROM slice_activity a WHERE slice_id = ANY($1) AND kind <> 'change'
     AND NOT EXISTS (SELECT FROM imported_cards i WHERE i.slice_id = a.slice_id AND a.id = ANY(note_ids) OFFSET 0)`,
    [idsOf(doomed)],
  );
  const spared = new Set(annotated.map(({ sliceId }) => sliceId));
  const goingAreas = new Set<number | null>(idsOf(areas.filter(({ to }) => !to)));
  for (const step of doomed.filter(({ row }) => spared.has(row.id))) {
    const card = step.from!;
    const closedAt = card.status === 'dropped' ? card.closedAt : new Date().toISOString();
    const areaId = goingAreas.has(card.areaId) ? null : card.areaId;
    step.to = { ...card, status: 'dropped', closedAt: closedAt, areaId: areaId };
  }
  return doomed.filter(({ to }) => to);
}

/** No card goes into an area that has been archived since, or to someone who has left. */
async function requirePlacesOpen({ db, actor }: Context, cards: CardStep[], areas: AreaStep[]): Promise<void> {
  const changing = (column: 'areaId' | 'assigneeId'): number[] =>
    idsOf(cards.filter(({ from, to }) => to?.[column] && to[column] !== from?.[column]));
  const itemsWhere = async (condition: string, ids: number[], more: unknown): Promise<string[]> => {
    const found = await db.rows<{ id: number }>(`SELECT id FROM slices WHERE id = ANY($1) AND ${condition}`, [
      ids,
      more,
    ]);
    return found.map(({ id }) => `slice:${id}`);
  };
  const archived = 'area_id <> ALL($2) AND (SELECT archived FROM areas WHERE id = area_id)';
  collideOn(await itemsWhere(archived, changing('areaId'), idsOf(areas)), 'would go into an area that is archived');
  const left = 'assignee_id NOT IN (SELECT user_id FROM members WHERE workspace_id = $2)';
  collideOn(await itemsWhere(left, changing('assigneeId'), actor.workspace.id), 'would go to someone who has left');
}

/** A card that comes back has its old lines again, and every card that is left gets one for the undo. */
async function writeActivity(
  { db, actor }: Context,
  cards: CardStep[],
  lines: Step<ActivityEntity>[],
  importedNotes: ReadonlySet<number>,
): Promise<void> {
  const kept = cards.filter(({ to }) => to);
  const restored = new Set(idsOf(kept.filter(({ from }) => !from)));
  const oldLines = lines.filter(({ row }) => restored.has(row.sliceId) || importedNotes.has(row.id));
  await new TableWriter(db, ActivityEntity, oldLines).restore();
  await db.rows(
    `INSERT INTO slice_activity (slice_id, body, kind, author_id, by_assistant)
     SELECT *, 'change', $3::uuid, $4::boolean FROM unnest($1::int[], $2::text[])`,
    [idsOf(kept), kept.map(describeStep), actor.userId, isAssistant(actor)],
  );
}

function announceAreas(context: Context, areas: AreaStep[]): void {
  for (const { from, to, row } of areas) {
    const verb = from && to ? 'updated' : from ? 'deleted' : 'created';
    context.emitUntyped({ type: `area.${verb}`, subject: `area:${row.id}`, data: { id: row.id, name: row.name } });
  }
}

/** Answers the steps that are still to be announced. */
function announceInBulk(
  context: Context,
  steps: CardStep[],
  imports: ImportStep[],
  before: Cards,
  after: Cards,
): CardStep[] {
  const imported = new Set(imports.map(({ row }) => row.sliceId));
  const bulk = new Set(steps.filter(({ from, to, row }) => !(from && to) && imported.has(row.id)));
  if (bulk.size <= IMPORTED_CARDS_ANNOUNCED) return steps;
  const [gone, back] = [idsOf([...bulk].filter(({ to }) => !to)), idsOf([...bulk].filter(({ to }) => to))];
  if (gone[0]) context.emitUntyped(sliceEvent('deleted', before.get(gone[0])!, { deleted: gone.length }));
  if (back[0]) context.emitUntyped(sliceEvent('imported', after.get(back[0])!, { created: back.length, updated: 0 }));
  return steps.filter((step) => !bulk.has(step));
}

function announceCards(context: Context, steps: CardStep[], before: Cards, after: Cards): void {
  for (const step of steps) {
    const [was, is] = [before.get(step.row.id), after.get(step.row.id)];
    const fields = changedColumns(step);
    if (!is) context.emitUntyped(sliceEvent('deleted', was!));
    else context.emitUntyped(was ? sliceEvent('updated', is, { fields }) : sliceEvent('created', is));
    for (const event of is ? milestoneEvents(was, is) : []) context.emitUntyped(event);
  }
}
