import { Injectable } from '@nestjs/common';
import { given, isEmpty, Refusal, type Context } from '../../../core/index.js';
import { BoardAccess } from '../maps/board-access.js';
import { noSuch, type OpenBoard } from '../maps/open-board.js';
import { EDIT } from '../transition/edit-cause.js';
import { savedAsDashed } from '../transition/link-rules.js';
import { changeMap } from '../transition/map-writer.js';
import { EdgeEntity } from './edge.entity.js';
import type { CreateEdgeInput, Edge, SavedEdge, UpdateEdgeInput } from './edges.dto.js';
import { newLink } from './new-link.js';

const CUTS_A_BRANCH = 'cutting a solid link would move blocks out of it. Re-hang the child with `parentId` instead.';

@Injectable()
export class EdgesService {
  constructor(private readonly access: BoardAccess) {}

  async get(context: Context, id: string): Promise<Edge> {
    return this.find(await this.access.read(context, { by: 'link', id }), id);
  }

  async create(context: Context, { sourceId, targetId, ...fields }: CreateEdgeInput): Promise<SavedEdge> {
    const board = await this.access.write(context, { by: 'block', id: sourceId, argument: 'sourceId' });
    return this.save(board, null, newLink(board.id, sourceId, targetId, fields));
  }

  async update(context: Context, { id, patch }: UpdateEdgeInput): Promise<SavedEdge> {
    const board = await this.access.write(context, { by: 'link', id });
    const current = await this.find(board, id);
    if (isEmpty(given(patch))) throw new Refusal('invalid', '`patch` is empty. Send at least one field to change.');
    if (current.kind === 'default' && patch.kind === 'goal') board.forbidWhenSeated(CUTS_A_BRANCH);
    return this.save(board, current, { ...current, ...given(patch) });
  }

  async delete(context: Context, id: string): Promise<Edge> {
    const board = await this.access.write(context, { by: 'link', id });
    const edge = await this.find(board, id);
    if (edge.kind === 'default') board.forbidWhenSeated(CUTS_A_BRANCH);
    await changeMap(board, { links: [{ from: edge, to: null }] }, EDIT);
    return edge;
  }

  private async save(board: OpenBoard, from: EdgeEntity | null, to: EdgeEntity): Promise<SavedEdge> {
    const { dashed } = await changeMap(board, { links: [{ from, to, mode: 'orDashed' }] }, EDIT);
    const reason = dashed.get(to.id);
    return reason ? { ...to, kind: 'goal', notice: savedAsDashed('The link', reason) } : to;
  }

  private async find(board: OpenBoard, id: string): Promise<EdgeEntity> {
    const edge = await board.context.db.table(EdgeEntity).findOneBy({ id });
    if (!edge || !board.reaches(edge.source) || !board.reaches(edge.target)) throw noSuch('link', 'id', id);
    return edge;
  }
}
