import { count, quote, Refusal } from '../../../core/index.js';
import type { ItemLabel } from '../tables.js';
import type { ChangeRow } from '../reading/changes.repository.js';

export const COLLISIONS_SHOWN = 10;

export interface Obstacle {
  /** Stored names. The first is the one to mention; later changes are looked for on all of them. */
  items: readonly string[];
  /** Follows the item's name, as in "has links that were added since". */
  problem: string;
  /** Narrows the later changes to those that wrote this row. */
  row?: { table: string; key: object; columns?: string[] };
}

/** Thrown where later work stands in an undo's way. History turns it into a refusal that names that work. */
export class Collision extends Error {
  constructor(readonly obstacles: readonly Obstacle[]) {
    super('An undo collides with later changes');
  }
}

/** Refuses if there are any `items`. */
export function collideOn(items: readonly string[], problem: string): void {
  if (items.length > 0) throw new Collision(items.map((item) => ({ items: [item], problem })));
}

export function collisionRefusal(
  shown: readonly (Omit<ItemLabel, 'stored'> & { problem: string })[],
  total: number,
  later: readonly ChangeRow[],
): Refusal {
  const lines = [
    'Nothing was undone, because later changes collide with it.',
    ...shown.map(({ item, title, problem }) => `- ${item} (${quote(title)}) ${problem}.`),
    total > shown.length && `- And ${count(total - shown.length, 'more collision')}.`,
    later.length > 0 ? 'Undo these first, newest first, or make the edit by hand:' : 'Make the edit by hand instead.',
    ...later.map(({ id, operation, actor, at }) => `- ${id}: ${operation} by ${quote(actor.name)} at ${at}`),
  ];
  return new Refusal('conflict', lines.filter(Boolean).join('\n'), {
    items: shown.map(({ item }) => item),
    laterChanges: later.map(({ id }) => id),
  });
}
