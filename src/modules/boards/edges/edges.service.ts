import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { changedFields, given, isEmpty, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess } from '../maps/board-access.js';
import { noSuch, type OpenBoard } from '../maps/open-board.js';
import { Arranger } from '../structure/arranger.js';
import { loadSkeleton, nextRank, requireDepthWithinLimit, type Skeleton } from '../structure/skeleton.js';
import { EDGE_COLUMNS, EdgeEntity } from './edge.entity.js';
import type { CreateEdgeInput, Edge, SavedEdge, UpdateEdgeInput } from './edges.dto.js';
import { requireRoomForLinks, savedAsDashed, whyNotSolid } from './link-rules.js';

const PLAIN = { label: null, color: null, direction: null, weight: null };
const CUTS_A_BRANCH = 'cutting a solid link would move blocks out of it. Re-hang the child with `parentId` instead.';

@Injectable()
export class EdgesService {
  constructor(
    private readonly access: BoardAccess,
    private readonly arranger: Arranger,
  ) {}

  async get(context: Context, id: string): Promise<Edge> {
    return this.find(await this.access.read(context, { by: 'link', id }), id);
  }

  async create(
    context: Context,
    { sourceId, targetId, kind = 'default', ...look }: CreateEdgeInput,
  ): Promise<SavedEdge> {
    const board = await this.access.write(context, { by: 'block', id: sourceId, argument: 'sourceId' });
    if (sourceId === targetId)
      throw new Refusal('refused', 'A block cannot link to itself. Choose another `targetId`.');
    const skeleton = await loadSkeleton(board);
    if (!skeleton.has(sourceId)) throw noSuch('block', 'sourceId', sourceId);
    if (!skeleton.has(targetId) || !board.reaches(targetId)) {
      throw new Refusal(
        'not_found',
        `\`targetId\` ${targetId} is not a block that you can reach on the same map as \`sourceId\`.`,
      );
    }
    const existing = await this.between(board, sourceId, targetId);
    if (existing) {
      throw new Refusal(
        'conflict',
        `These blocks are already joined by the link ${existing.id}. Update that link instead.`,
      );
    }
    requireRoomForLinks((await context.db.orm.countBy(EdgeEntity, { boardId: board.id })) + 1);

    const edge: EdgeEntity = {
      id: randomUUID(),
      boardId: board.id,
      source: sourceId,
      target: targetId,
      kind,
      ...PLAIN,
      ...given(look),
    };
    const notice = kind === 'default' ? await this.makeSolidIfPossible(board, skeleton, edge) : undefined;
    await context.db.orm.insert(EdgeEntity, edge);
    await this.finish(board, 'edge.created', edge);
    return { ...edge, notice };
  }

  async update(context: Context, { id, patch }: UpdateEdgeInput): Promise<SavedEdge> {
    const board = await this.access.write(context, { by: 'link', id });
    const current = await this.find(board, id);
    if (isEmpty(given(patch))) throw new Refusal('invalid', '`patch` is empty. Send at least one field to change.');
    const edge = { ...current, ...given(patch) };
    if (current.kind === 'default' && edge.kind === 'goal') board.forbidWhenSeated(CUTS_A_BRANCH);
    const becomesSolid = current.kind === 'goal' && edge.kind === 'default';
    const notice = becomesSolid ? await this.makeSolidIfPossible(board, await loadSkeleton(board), edge) : undefined;

    const changes = changedFields(current, edge);
    if (!isEmpty(changes)) {
      await context.db.orm.update(EdgeEntity, { id }, changes);
      await this.finish(board, 'edge.updated', edge, { reshapes: 'kind' in changes });
    }
    return { ...edge, notice };
  }

  async delete(context: Context, id: string): Promise<Edge> {
    const board = await this.access.write(context, { by: 'link', id });
    const edge = await this.find(board, id);
    if (edge.kind === 'default') board.forbidWhenSeated(CUTS_A_BRANCH);
    await context.db.orm.delete(EdgeEntity, { id });
    await this.finish(board, 'edge.deleted', edge);
    return edge;
  }

  /** Makes `parentId` the block's one parent. A dashed link between the two turns solid, and keeps its look. */
  async rehang(board: OpenBoard, id: string, parentId: string): Promise<void> {
    const { orm } = board.context.db;
    const skeleton = await loadSkeleton(board);
    if (!skeleton.has(parentId) || !board.reaches(parentId)) {
      throw new Refusal(
        'not_found',
        `\`patch.parentId\` ${parentId} is not a block that you can reach on the same map.`,
      );
    }
    if (skeleton.isWithin(parentId, id)) {
      throw new Refusal(
        'refused',
        '`patch.parentId` is this block or hangs under it, which would close a cycle. Choose a block outside its branch.',
      );
    }
    await this.hangLast(board, skeleton, parentId, id);
    await orm.delete(EdgeEntity, { target: id, kind: 'default' });
    const solid = { source: parentId, target: id, kind: 'default' as const };
    const dashed = await this.between(board, parentId, id);
    if (dashed) await orm.update(EdgeEntity, { id: dashed.id }, solid);
    else await orm.insert(EdgeEntity, { id: randomUUID(), boardId: board.id, ...solid });
  }

  /** Falls back to a dashed link where a solid one would break the tree, and then says why. */
  private async makeSolidIfPossible(
    board: OpenBoard,
    skeleton: Skeleton,
    edge: EdgeEntity,
  ): Promise<string | undefined> {
    const obstacle = whyNotSolid((id) => skeleton.get(id)?.parentId, edge.source, edge.target);
    if (obstacle) edge.kind = 'goal';
    else await this.hangLast(board, skeleton, edge.source, edge.target);
    return obstacle && savedAsDashed('The link', obstacle);
  }

  private async hangLast({ context }: OpenBoard, skeleton: Skeleton, parentId: string, childId: string): Promise<void> {
    requireDepthWithinLimit(skeleton.pathTo(parentId).length + skeleton.levelsOf(childId));
    await context.db.rows('UPDATE blocks SET rank = $2 WHERE id = $1', [childId, nextRank(skeleton)]);
  }

  private async find(board: OpenBoard, id: string): Promise<EdgeEntity> {
    const edge = await board.context.db.orm.findOneBy(EdgeEntity, { id });
    if (!edge || !board.reaches(edge.source) || !board.reaches(edge.target)) throw noSuch('link', 'id', id);
    return edge;
  }

  private between({ context }: OpenBoard, a: string, b: string): Promise<EdgeEntity | undefined> {
    return context.db.first(`SELECT ${EDGE_COLUMNS} FROM edges WHERE (source, target) IN (($1, $2), ($2, $1))`, [a, b]);
  }

  private async finish(board: OpenBoard, type: string, edge: EdgeEntity, { reshapes = true } = {}): Promise<void> {
    if (reshapes) await this.arranger.settle(board);
    await board.changed(type, { edgeId: edge.id, blockIds: [edge.source, edge.target] });
  }
}
