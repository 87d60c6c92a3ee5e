// Turns history's steps for cards into transitions.
import { isDeepStrictEqual } from 'node:util';
import { Any } from 'typeorm';
import { Refusal, type Actor, type Db } from '../../../core/index.js';
import { Collision, type Obstacle, type Step } from '../../history/index.js';
import { BLANK_VALUES, FIELD_NAMES, labelOf } from '../cards/card-fields.js';
import { SliceEntity } from '../cards/slice.entity.js';
import { deletion, transition, type Transition } from '../cards/transition.js';
import type { CardToUndo } from './undo.repository.js';

export type CardStep = Step<SliceEntity>;

/** Throws a Collision that has every step which a card's rules refuse. */
export function transitionsOf(steps: CardStep[], stored: ReadonlyMap<number, CardToUndo>, actor: Actor): Transition[] {
  const obstacles: Obstacle[] = [];
  const transitions = steps.flatMap((step) => {
    try {
      return transitionOf(step, stored.get(step.row.id), actor);
    } catch (error) {
      obstacles.push(
        refusedStep(step, error, ['status', 'spec', 'doneWhen', 'doneWhenState', 'evidence', 'verifiedAt']),
      );
      return [];
    }
  });
  if (obstacles.length > 0) throw new Collision(obstacles);
  return transitions;
}

/** Any error but a refusal is thrown on. */
export function refusedStep(step: CardStep, error: unknown, columns: readonly string[] = []): Obstacle {
  if (!(error instanceof Refusal)) throw error;
  return { ...obstacleIn(step, columns, `keeps a change: ${error.message}`), refusal: error };
}

/** It is laid to the changes that set one of the columns, or if none did to all of the card's. */
export function obstacleIn({ entries }: CardStep, columns: readonly string[], problem: string): Obstacle {
  const setting = entries.filter(({ before }) => before && columns.some((column) => column in before));
  const changes = (setting.length > 0 ? setting : entries).map(({ changeId }) => changeId);
  return { items: entries[0]!.items, problem, changes };
}

/** `card` is the stored card, where there is one. It has the ref, the stage and the checks, which history does not record. */
function transitionOf({ from, to, entries }: CardStep, card: CardToUndo | undefined, actor: Actor): Transition {
  if (!to) return deletion(card!, actor);
  const now = new Date().toISOString();
  const cause = { kind: 'undo', actor, now, ofCreation: !entries.at(-1)!.before } as const;
  // A card comes back at a version that nobody has seen.
  if (!from) return transition(undefined, { ...to, version: to.version + 1, updatedAt: now }, cause);
  return transition({ ...card!, ...from }, { ...to, version: undefined, updatedAt: undefined }, cause);
}

/**
 * History finds collisions in the columns that it recorded. A card made before a field existed was recorded without it,
 * so a later edit of that field is looked for here, or undoing the card's creation would erase it.
 */
export function requireNewerFieldsBlank(steps: readonly CardStep[]): void {
  const obstacles = steps.flatMap(({ to, row, entries }) => {
    if (to) return [];
    const { items, table, key, after } = entries.at(-1)!;
    const columns = FIELD_NAMES.filter((name) => after && name in row && !(name in after)).filter(
      (name) => !isDeepStrictEqual(row[name], BLANK_VALUES[name]),
    );
    const problem = `had its ${columns.map(labelOf).join(', ')} changed since`;
    return columns.length > 0 ? { items, problem, row: { table, key, columns } } : [];
  });
  if (obstacles.length > 0) throw new Collision(obstacles);
}

/**
 * Returns the steps of rows whose card is there. What came with an imported card is in history only as it went, so an undo
 * of both the import and its undo would bring it back alone.
 */
export async function withCardPresent<Row extends { sliceId: number }>(
  db: Db,
  steps: Step<Row>[],
): Promise<Step<Row>[]> {
  if (steps.length === 0) return [];
  const where = { id: Any(steps.map(({ row }) => row.sliceId)) };
  const cards = await db.table(SliceEntity).find({ select: { id: true }, where });
  const present = new Set(cards.map(({ id }) => id));
  return steps.filter(({ row }) => present.has(row.sliceId));
}
