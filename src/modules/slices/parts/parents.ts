import { Refusal, type Context } from '../../../core/index.js';
import type { SliceBase } from '../cards/slices.dto.js';
import { findSummary } from '../cards/slices.repository.js';
import { MAX_NESTING } from './parts.dto.js';
import { troublesOf, type Trouble } from './waits.js';
import { countCardsAbove, findWaits } from './waits.repository.js';

type Parent = Partial<Pick<SliceBase, 'parentId' | 'parentRef'>>;

/** Each completes "It would". */
export const TROUBLES: Record<Trouble, string> = {
  cycle: 'close a cycle through parts and blockers',
  depth: `nest parts more than ${MAX_NESTING} deep`,
};

const WAYS_OUT: Record<Trouble, string> = {
  cycle:
    "A card waits for its parts, and they wait for its blockers. Unlink a blocker or change another card's parent first.",
  depth: 'Choose a card further up.',
};

export async function parentNamed(context: Context, name: string | null | undefined): Promise<Parent> {
  if (!name) return name === null ? { parentId: null } : {};
  const { id, ref } = await findSummary(context, name, { argument: 'parent' });
  return { parentId: id, parentRef: ref };
}

/** Refuses a parent that the card cannot have. Hold the blockers' lock. Without `card`, it is about a new one. */
export async function requireParentFits(
  context: Context,
  card: SliceBase | undefined,
  { parentId, parentRef }: Parent,
): Promise<void> {
  if (!parentId || parentId === card?.parentId) return;
  if (parentId === card?.id) throw new Refusal('refused', `${card.ref} cannot be its own \`parent\`.`);
  const trouble = await troubleWith(context, card?.id, parentId);
  if (!trouble) return;
  throw new Refusal('refused', `${parentRef} as its \`parent\` would ${TROUBLES[trouble]}. ${WAYS_OUT[trouble]}`);
}

async function troubleWith(context: Context, id: number | undefined, parentId: number): Promise<Trouble | undefined> {
  // A new card has no parts and no blockers yet.
  if (id === undefined) return (await countCardsAbove(context, parentId)) < MAX_NESTING ? undefined : 'depth';
  const [trouble] = troublesOf(await findWaits(context), { parents: [{ id, parentId }] }).values();
  return trouble;
}
