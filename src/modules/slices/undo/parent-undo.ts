import type { Context } from '../../../core/index.js';
import { Collision } from '../../history/index.js';
import { TROUBLES } from '../parts/parents.js';
import { troublesOf, type Parenthood } from '../parts/waits.js';
import { findOrphans, findWaits } from '../parts/waits.repository.js';
import { obstacleIn, type CardStep } from './card-steps.js';

/** Call it once the undo has written its cards and links. No part may be left without its parent, or in a cycle. */
export async function requirePartsSound(context: Context, steps: readonly CardStep[]): Promise<void> {
  const byId = new Map(steps.map((step) => [step.row.id, step]));
  const deleted = steps.filter(({ to }) => !to).map(({ row }) => row.id);
  const parents = steps.flatMap(({ from, to }): Parenthood[] =>
    to?.parentId && to.parentId !== from?.parentId ? [{ id: to.id, parentId: to.parentId }] : [],
  );
  if (deleted.length + parents.length === 0) return;

  const parts = parents.map(({ id }) => id);
  const orphans = await findOrphans(context, parts, deleted);
  const deserting = new Set(orphans.flatMap(({ parentId }) => byId.get(parentId) ?? []));
  const troubles = troublesOf(parents.length > 0 ? await findWaits(context) : { blockers: [], parents }, { parents });
  const obstacles = [
    ...[...deserting].map(({ row }) => ({ items: [`slice:${row.id}`], problem: 'has been given parts since' })),
    ...orphans
      .filter(({ parentId }) => !byId.has(parentId))
      .map(({ id }) => obstacleIn(byId.get(id)!, ['parentId'], 'would be part of a card that was deleted since')),
    ...parents
      .filter((parenthood) => troubles.has(parenthood))
      .map((parenthood) => {
        const problem = `would ${TROUBLES[troubles.get(parenthood)!]}`;
        return obstacleIn(byId.get(parenthood.id)!, ['parentId'], problem);
      }),
  ];
  if (obstacles.length > 0) throw new Collision(obstacles);
}
