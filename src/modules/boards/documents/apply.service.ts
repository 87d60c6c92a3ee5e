import { Injectable } from '@nestjs/common';
import { count, expectVersion, Refusal, type Context } from '../../../core/index.js';
import { arrange, placeAmong, type Frame, type LayoutNode } from '../../../shared/layout/index.js';
import { insertBlocks, sizeOf, type StoredFields } from '../blocks/block-rows.js';
import { Portals } from '../blocks/portals.js';
import { EdgeEntity } from '../edges/edge.entity.js';
import { pairKey, requireRoomForLinks } from '../edges/link-rules.js';
import { MAX_BLOCKS } from '../limits.js';
import { BoardAccess } from '../maps/board-access.js';
import type { OpenBoard } from '../maps/open-board.js';
import { Arranger, movedBy } from '../structure/arranger.js';
import { Hierarchy } from '../structure/hierarchy.js';
import { loadSkeleton, nextRank, requireDepthWithinLimit, type Skeleton } from '../structure/skeleton.js';
import { Offset, type AppliedMap, type ApplyMapInput, type MapFragment, type NewNode } from './apply.dto.js';
import { FragmentPlan, type Ground } from './fragment-plan.js';

type NewBlock = StoredFields & LayoutNode & { rank: number; node: NewNode };

@Injectable()
export class ApplyService {
  constructor(
    private readonly access: BoardAccess,
    private readonly arranger: Arranger,
    private readonly portals: Portals,
  ) {}

  async apply(context: Context, { id, version, document, offset = new Offset() }: ApplyMapInput): Promise<AppliedMap> {
    const board = await this.access.write(context, { by: 'map', id });
    expectVersion('The map', board.row.version, version);
    const skeleton = await loadSkeleton(board);
    const plan = new FragmentPlan(document, await this.groundOf(board, skeleton, document));
    const fresh = plan.blocks.map((block, index) =>
      newBlock(block, plan.parentOf(block.id), nextRank(skeleton) + index),
    );
    const existing = skeleton.members.map((bone) => ({ ...bone, parentId: plan.parentOf(bone.id) }));
    await this.requireAcceptable(board, new Hierarchy<LayoutNode>([...existing, ...fresh]), fresh, plan);

    await insertBlocks(board, fresh);
    await this.insertEdges(board, plan);
    const frames = board.row.keepsArranged
      ? arrange([...existing, ...fresh], board.row.shape)
      : placeFreely(board, skeleton, fresh, offset);
    await context.unrecorded(async () => {
      await this.arranger.insertFrames(
        board,
        fresh.map((block) => ({ id: block.id, ...frames.get(block.id)! })),
      );
      await this.arranger.saveFrames(board, movedBy(frames, existing));
    });
    const byHand = board.row.keepsArranged ? [] : fresh.filter(hasPosition);
    if (byHand.length > 0)
      await this.arranger.adoptOrder(
        board,
        byHand.map((block) => block.id),
      );

    const edgeIds = plan.edges.map((edge) => edge.id);
    await board.changed('board.extended', { blockIds: fresh.map((block) => block.id), edgeIds });
    return plan.reply;
  }

  private async groundOf(board: OpenBoard, skeleton: Skeleton, { edges }: MapFragment): Promise<Ground> {
    const has = (id: string): boolean => skeleton.has(id) && board.reaches(id);
    const named = edges.flatMap((edge) => [edge.source.toLowerCase(), edge.target.toLowerCase()]).filter(has);
    const links = await board.context.db.rows<EdgeEntity>(
      'SELECT id, source, target FROM edges WHERE source = ANY($1) AND target = ANY($1)',
      [named],
    );
    const byPair = new Map(links.map((link) => [pairKey(link.source, link.target), `the link ${link.id}`]));
    return { has, parentOf: (id) => skeleton.get(id)?.parentId, linkBetween: (a, b) => byPair.get(pairKey(a, b)) };
  }

  private async requireAcceptable(
    board: OpenBoard,
    result: Hierarchy,
    fresh: NewBlock[],
    plan: FragmentPlan,
  ): Promise<void> {
    const { context, seat } = board;
    if (seat && (plan.parents.has(seat) || fresh.some((block) => !result.isWithin(block.id, seat)))) {
      board.forbidWhenSeated(`every new block must hang inside it. Give each a \`parent\`, such as ${seat}.`);
    }
    if (result.size > MAX_BLOCKS) {
      throw new Refusal('refused', `A map holds ${count(MAX_BLOCKS, 'block')} at most. Continue on a sub-map.`);
    }
    requireDepthWithinLimit(result.levelsOf(null));
    requireRoomForLinks((await context.db.orm.countBy(EdgeEntity, { boardId: board.id })) + plan.edges.length);
    await this.portals.requireVisible(
      context,
      fresh.map(({ linkedBoardId }, index) => ({ linkedBoardId, path: `document.nodes[${index}]` })),
    );
  }

  private async insertEdges({ context, id }: OpenBoard, { edges }: FragmentPlan): Promise<void> {
    const columns = 'id, source, target, kind, label, color, direction, weight';
    await context.db.rows(
      `INSERT INTO edges (board_id, ${columns}) SELECT $1, ${columns} FROM json_populate_recordset(null::edges, $2)`,
      [id, JSON.stringify(edges)],
    );
  }
}

function newBlock({ id, node }: FragmentPlan['blocks'][number], parentId: string | null, rank: number): NewBlock {
  // A document read from another map carries measured sizes, which should go on following the text.
  const natural = sizeOf(node);
  const chosenWidth = node.width === natural.width ? null : node.width;
  const heightAtThatWidth = chosenWidth ? sizeOf({ ...node, chosenWidth }).height : natural.height;
  const stored = { ...node, chosenWidth, chosenHeight: node.height === heightAtThatWidth ? null : node.height };
  return {
    ...stored,
    ...(stored.chosenWidth || stored.chosenHeight ? sizeOf(stored) : natural),
    id,
    parentId,
    rank,
    node,
  };
}

function hasPosition({ node }: NewBlock): boolean {
  return node.positionX !== undefined || node.positionY !== undefined;
}

/** On a map that does not arrange itself: blocks with a position go there, and the rest wherever there is room. */
function placeFreely(board: OpenBoard, skeleton: Skeleton, fresh: NewBlock[], { dx, dy }: Offset): Map<string, Frame> {
  const placed = new Map<string, Frame>(skeleton.members.map((bone) => [bone.id, bone]));
  for (const { id, node, width, height } of fresh.filter(hasPosition)) {
    placed.set(id, { x: (node.positionX ?? 0) + dx, y: (node.positionY ?? 0) + dy, width, height });
  }
  return new Map([
    ...placed,
    ...placeAmong(
      placed,
      fresh.filter((block) => !hasPosition(block)),
      board.row.shape,
    ),
  ]);
}
