import { Injectable } from '@nestjs/common';
import { groupBy, quote, type Context } from '../../../core/index.js';
import {
  collideOn,
  Collision,
  TableWriter,
  writeOrCollide,
  type Obstacle,
  type Plan,
  type Step,
} from '../../history/index.js';
import { followOwnChanges, type OwnChange } from '../../readings/index.js';
import { ActivityEntity } from '../activity/activity.entity.js';
import { insertActivity } from '../activity/activity.repository.js';
import { AreaEntity } from '../areas/area.entity.js';
import { cardCopy } from '../cards/card-readings.js';
import { writeCards, type Written } from '../cards/card-writer.js';
import { BRIEF } from '../cards/selections.repository.js';
import { SliceEntity } from '../cards/slice.entity.js';
import { findSummaries } from '../cards/slices.repository.js';
import { Claims } from '../claims/claims.js';
import { findClaimedCardId } from '../claims/claims.repository.js';
import { ImportedCardEntity } from '../importing/imported-card.entity.js';
import { removeQuestions, restoreQuestions } from '../questions/question-undo.js';
import { areaEvent, sliceEvent, type SliceEvent } from '../slices.events.js';
import { obstacleIn, refusedStep, requireNewerFieldsBlank, transitionsOf, type CardStep } from './card-steps.js';
import { keepRecordsOfDropped, writeRecords } from './import-undo.js';
import { restoreProof, revertProof } from './proof-undo.js';
import {
  findAnnotated,
  findCardsToUndo,
  findImported,
  findInArchivedAreas,
  findWithBlockers,
  findWithFormerMembers,
  type CardToUndo,
} from './undo.repository.js';

/** Past this many, the cards of an import go or come back under one event, as they arrived. */
const IMPORTED_CARDS_ANNOUNCED = 100;

type AreaStep = Step<AreaEntity>;
type Place = 'areaId' | 'assigneeId';
type Effect = 'deleted' | 'updated' | 'created';
type Outcomes = Record<Effect, Written<SliceEvent>[]>;

@Injectable()
export class CardUndo {
  constructor(private readonly claims: Claims) {}

  async revert(context: Context, plan: Plan): Promise<void> {
    const { db } = context;
    const [cards, areas] = [plan.steps(SliceEntity), plan.steps(AreaEntity)];
    requireNewerFieldsBlank(cards);
    await revertProof(context, plan);
    await removeQuestions(context, plan);
    const stored = await findCardsToUndo(context, idsOf(cards));
    await this.requireUnheld(context, cards, stored, plan.terms.claim);
    const dropped = await dropAnnotated(context, cards, areas);
    const imports = await keepRecordsOfDropped(db, plan.steps(ImportedCardEntity), dropped);
    const importedGone = await findImported(context, idsOf(cards.filter(({ to }) => !to)));

    const areaRows = new TableWriter(db, AreaEntity, areas);
    await areaRows.update();
    await areaRows.restore();
    const outcomes = await writeSteps(context, cards, stored);
    await followOwnChanges(context, await ownChangesOf(context, cards, stored));
    await restoreProof(context, plan);
    await areaRows.remove();
    await requirePlacesOpen(context, cards, areas);
    const importedNotes = await writeRecords(db, imports);
    await revertActivity(context, plan, new Set(importedNotes));
    await restoreQuestions(context, plan);

    for (const step of areas) context.emit(areaEvent(effectOf(step), step.row));
    announceCards(context, outcomes, new Set([...importedGone, ...imports.map(({ row }) => row.sliceId)]));
    await announceDecisions(context, plan);
  }

  /** A deleted card would silently free whatever waits for it, and could close cycles that nobody can unlink. */
  async requireNoBlockersLeft(context: Context, plan: Plan): Promise<void> {
    const deleted = idsOf(plan.steps(SliceEntity).filter(({ to }) => !to));
    const linked = await findWithBlockers(context, deleted);
    collideOn(
      linked.map((id) => `slice:${id}`),
      'has come to block or wait for another card since',
    );
  }

  private async requireUnheld(context: Context, steps: CardStep[], cards: CardToUndo[], claim?: string): Promise<void> {
    const claimedId = claim && (await findClaimedCardId(context, claim));
    // A claim on none of the cards is tried on the first, which refuses it as lapsed or as another card's.
    const claimed = claim && (cards.find(({ id }) => id === claimedId) ?? cards[0]);
    if (claimed) await this.claims.authorizeWrite(context, claimed, claim);
    const obstacles: Obstacle[] = [];
    for (const card of cards.filter((other) => other.holder && other !== claimed)) {
      await this.claims.authorizeWrite(context, card, undefined).catch((error: unknown) => {
        const step = steps.find(({ row }) => row.id === card.id)!;
        obstacles.push({ ...refusedStep(step, error), problem: `is held by ${quote(card.holder!.agent)}` });
      });
    }
    if (obstacles.length > 0) throw new Collision(obstacles);
  }
}

function idsOf(steps: Step<{ id: number }>[]): number[] {
  return steps.map(({ row }) => row.id);
}

function effectOf({ from, to }: Step<object>): Effect {
  return from && to ? 'updated' : from ? 'deleted' : 'created';
}

/**
 * Notes and decisions written here are never removed, nor are checks and questions that the undo leaves, so a card that has any is
 * dropped where it would be deleted. Returns the steps that it changed.
 */
async function dropAnnotated(context: Context, cards: CardStep[], areas: AreaStep[]): Promise<CardStep[]> {
  const deletions = cards.filter(({ to }) => !to);
  const annotated = new Set(await findAnnotated(context, idsOf(deletions)));
  const deletedAreas = new Set<number | null>(idsOf(areas.filter(({ to }) => !to)));
  const steps = deletions.filter(({ row }) => annotated.has(row.id));
  const deletedCards = new Set<number | null>(idsOf(deletions).filter((id) => !annotated.has(id)));
  for (const step of steps) {
    const card = step.from!;
    step.to = {
      ...card,
      status: 'dropped',
      closedAt: null,
      areaId: deletedAreas.has(card.areaId) ? null : card.areaId,
      parentId: deletedCards.has(card.parentId) ? null : card.parentId,
    };
  }
  return steps;
}

/** Each effect is a batch of its own, so that a collision names only the cards that could have caused it. */
async function writeSteps(context: Context, cards: CardStep[], stored: CardToUndo[]): Promise<Outcomes> {
  const byId = new Map(stored.map((card) => [card.id, card]));
  const byEffect = groupBy(cards, effectOf);
  const write = (effect: Effect): Promise<Written<SliceEvent>[]> => {
    const steps = byEffect.get(effect) ?? [];
    const transitions = transitionsOf(steps, byId, context.actor);
    return writeOrCollide(steps, writeCards(context, transitions, BRIEF));
  };
  return { deleted: await write('deleted'), updated: await write('updated'), created: await write('created') };
}

/** A stored row names its assignee by id, and a caller's copy by email. */
async function ownChangesOf(context: Context, cards: CardStep[], before: CardToUndo[]): Promise<OwnChange[]> {
  const reassigned = idsOf(cards.filter(({ from, to }) => from && to && from.assigneeId !== to.assigneeId));
  const after = reassigned.length > 0 ? await findCardsToUndo(context, reassigned) : [];
  const [had, has] = [assigneesOf(before), assigneesOf(after)];
  return cards.flatMap(({ from, to }) => {
    if (!from || !to) return [];
    const { item, values } = cardCopy({ ...from, assignee: had.get(from.id) });
    return { item, from: values, to: cardCopy({ ...to, assignee: has.get(to.id) }).values };
  });
}

function assigneesOf(cards: CardToUndo[]): Map<number, string | null> {
  return new Map(cards.map(({ id, assignee }) => [id, assignee]));
}

/** No card goes into an area that has been archived since, or to someone who has left. */
async function requirePlacesOpen(context: Context, cards: CardStep[], areas: AreaStep[]): Promise<void> {
  const changing = (column: Place): number[] =>
    idsOf(cards.filter(({ from, to }) => to?.[column] && to[column] !== from?.[column]));
  const collide = (column: Place, ids: number[], problem: string): void => {
    const steps = cards.filter(({ row }) => ids.includes(row.id));
    if (steps.length > 0) throw new Collision(steps.map((step) => obstacleIn(step, [column], problem)));
  };
  const archived = await findInArchivedAreas(context, changing('areaId'), idsOf(areas));
  collide('areaId', archived, 'would go into an area that is archived');
  collide(
    'assigneeId',
    await findWithFormerMembers(context, changing('assigneeId')),
    'would go to someone who has left',
  );
}

/** A card that comes back has its old activity again, and an import that comes back its notes. */
async function revertActivity({ db }: Context, plan: Plan, importedNotes: ReadonlySet<number>): Promise<void> {
  const restored = new Set(idsOf(plan.steps(SliceEntity).filter(({ from }) => !from)));
  const steps = plan
    .steps(ActivityEntity)
    .filter(({ from, row }) => from || restored.has(row.sliceId) || importedNotes.has(row.id));
  const rows = new TableWriter(db, ActivityEntity, steps);
  await rows.restore();
  await rows.update();
}

/** The only edit of a card's activity is the withdrawal of a decision. */
async function announceDecisions(context: Context, plan: Plan): Promise<void> {
  const edited = plan.steps(ActivityEntity).flatMap(({ from, to }) => (from && to ? [to] : []));
  for (const { id, sliceId, kind } of edited) {
    const [card] = await findSummaries(context, [String(sliceId)]);
    const isWithdrawn = kind === 'withdrawn';
    const body = isWithdrawn ? 'Withdrew a decision again.' : 'Undid the withdrawal of a decision.';
    await insertActivity(context, { sliceId, kind: 'change', body });
    context.emit(sliceEvent(`slice.decision_${isWithdrawn ? 'withdrawn' : 'added'}`, card!, { activityId: id }));
  }
}

function announceCards(context: Context, { deleted, updated, created }: Outcomes, importedIds: Set<number>): void {
  const isImported = ({ card }: Written<SliceEvent>): boolean => importedIds.has(card.id);
  const [gone, back] = [deleted.filter(isImported), created.filter(isImported)];
  const summarized = new Set(gone.length + back.length > IMPORTED_CARDS_ANNOUNCED ? [...gone, ...back] : []);
  if (summarized.size > 0) {
    if (gone[0]) context.emit(sliceEvent('slice.deleted', gone[0].card, { deleted: gone.length }));
    if (back[0]) context.emit(sliceEvent('slice.imported', back[0].card, { created: back.length, updated: 0 }));
  }
  const others = [...deleted, ...updated, ...created].filter((written) => !summarized.has(written));
  for (const event of others.flatMap(({ events }) => events)) context.emit(event);
}
