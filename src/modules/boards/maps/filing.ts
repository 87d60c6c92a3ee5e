// The rules of how one person's maps nest, and of how many they may own.
import { count, Refusal, type Context } from '../../../core/index.js';
import { MAX_BOARD_NESTING } from '../limits.js';
import { Hierarchy, type TreeMember } from '../structure/hierarchy.js';
import { BoardEntity } from './board.entity.js';

/** How an edit or an undo words a broken rule. */
export interface FilingCause {
  /** `ids` are the maps that are inside themselves, or under such a map or a missing one. */
  errorForUnrooted(ids: string[]): Error;
  whenTooDeep: string;
  /** Completes "Each person may own 3 maps". */
  quotaPlace: string;
}

/** Checks all of a person's maps as a change leaves them. `quota` is null unless the change adds to their number. */
export function requireValidFiling(maps: readonly TreeMember[], quota: number | null, cause: FilingCause): void {
  if (quota !== null && maps.length > quota) {
    throw new Refusal(
      'refused',
      `Each person may own ${count(quota, 'map')} ${cause.quotaPlace}. Delete one, or ask an admin to raise the quota.`,
    );
  }
  const forest = new Hierarchy(maps);
  const rooted = new Set(forest.walk(forest.childrenOf(null)).map(({ member }) => member.id));
  const unrooted = maps.map(({ id }) => id).filter((id) => !rooted.has(id));
  if (unrooted.length > 0) throw cause.errorForUnrooted(unrooted);
  if (forest.levelsOf(null) > MAX_BOARD_NESTING) {
    throw new Refusal('refused', `Maps nest ${MAX_BOARD_NESTING} deep at most. ${cause.whenTooDeep}`);
  }
}

/** Maps nest only under their owner's, so one lock for each person guards these rules. Take it before any map's lock. */
export function lockOwnMaps({ db, actor }: Context): Promise<void> {
  return db.lock(`maps:${actor.workspace.id}:${actor.userId}`);
}

export async function ownMaps({ db, actor }: Context): Promise<TreeMember[]> {
  const where = { workspaceId: actor.workspace.id, ownerId: actor.userId };
  const maps = await db.table(BoardEntity).find({ select: { id: true, parentBoardId: true }, where });
  return maps.map(({ id, parentBoardId }) => ({ id, parentId: parentBoardId }));
}
