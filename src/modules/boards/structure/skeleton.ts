import { count, Refusal } from '../../../core/index.js';
import type { Frame } from '../../../shared/layout/index.js';
import { MAX_DEPTH } from '../limits.js';
import type { OpenBoard } from '../maps/open-board.js';
import { Hierarchy, type TreeMember } from './hierarchy.js';

export interface Bone extends TreeMember, Frame {
  rank: number;
}

/** A map's tree and geometry without its text: cheap enough to load whole for any structural question. */
export type Skeleton = Hierarchy<Bone>;

type BoneColumns = [
  id: string,
  parentId: string | null,
  rank: number,
  x: number,
  y: number,
  width: number,
  height: number,
];

export async function loadSkeleton({ context, id: boardId }: OpenBoard): Promise<Skeleton> {
  // One JSON value, because parsing thousands of rows off the wire costs more than the query does.
  const { bones } = await context.db.one<{ bones: BoneColumns[] | null }>(
    `SELECT json_agg(json_build_array(b.id, e.source, b.rank, f.x, f.y, f.width, f.height) ORDER BY b.rank, b.id) AS bones
     FROM blocks b JOIN block_frames f ON f.block_id = b.id LEFT JOIN edges e ON e.target = b.id AND e.kind = 'default'
     WHERE b.board_id = $1`,
    [boardId],
  );
  return new Hierarchy(
    (bones ?? []).map(([id, parentId, rank, x, y, width, height]) => ({ id, parentId, rank, x, y, width, height })),
  );
}

export function nextRank(skeleton: Skeleton): number {
  return (skeleton.members.at(-1)?.rank ?? 0) + 1;
}

export function requireDepthWithinLimit(levels: number): void {
  if (levels <= MAX_DEPTH) return;
  throw new Refusal(
    'refused',
    `That would make the map ${count(levels, 'level')} deep, and the limit is ${MAX_DEPTH}. Hang it nearer the top, or start a sub-map.`,
  );
}
