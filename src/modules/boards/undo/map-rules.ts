// The rules of maps, checked on what an undo has left.
import { count, Refusal, type Context } from '../../../core/index.js';
import { collideOn } from '../../history/index.js';
import { requireRoomForLinks } from '../edges/link-rules.js';
import { MAX_BLOCKS, MAX_BOARD_NESTING } from '../limits.js';
import type { OpenBoard } from '../maps/open-board.js';
import { Hierarchy } from '../structure/hierarchy.js';
import { loadSkeleton, requireDepthWithinLimit } from '../structure/skeleton.js';

export async function requireSoundTree(board: OpenBoard): Promise<void> {
  const skeleton = await loadSkeleton(board);
  collideOn(unrooted(skeleton, 'block'), 'would hang in a cycle');
  requireDepthWithinLimit(skeleton.levelsOf(null));
  if (skeleton.size > MAX_BLOCKS) {
    throw new Refusal('refused', `A map holds ${count(MAX_BLOCKS, 'block')} at most. Delete some, then undo.`);
  }
  const sql = 'SELECT count(*) AS links FROM edges WHERE board_id = $1';
  requireRoomForLinks((await board.context.db.one<{ links: number }>(sql, [board.id])).links);
}

export async function requireSoundFiling({ db, actor }: Context, { grew }: { grew: boolean }): Promise<void> {
  const { id, maxMapsPerPerson } = actor.workspace;
  const owned = new Hierarchy(
    await db.rows('SELECT id, parent_board_id AS parent_id FROM boards WHERE workspace_id = $1 AND owner_id = $2', [
      id,
      actor.userId,
    ]),
  );
  collideOn(unrooted(owned, 'board'), 'would be nested inside itself');
  if (owned.levelsOf(null) > MAX_BOARD_NESTING) {
    throw new Refusal('refused', `Maps nest ${MAX_BOARD_NESTING} deep at most. Move some nearer the top, then undo.`);
  }
  if (grew && maxMapsPerPerson !== null && owned.size > maxMapsPerPerson) {
    const quota = count(maxMapsPerPerson, 'map');
    throw new Refusal('refused', `Each person may own ${quota} here. Delete one, or ask an admin to raise the quota.`);
  }
}

/** The members that no walk from the top reaches, which are those in or under a cycle. */
function unrooted(forest: Hierarchy, kind: string): string[] {
  const rooted = new Set(forest.walk(forest.childrenOf(null)).map(({ member }) => member.id));
  return forest.members.filter(({ id }) => !rooted.has(id)).map(({ id }) => `${kind}:${id}`);
}
