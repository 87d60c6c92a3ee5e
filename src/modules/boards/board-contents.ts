import { Injectable } from '@nestjs/common';
import { manyForEach, oneForEach, type Context } from '../../core/index.js';
import { selectBlocks, toBlock } from './blocks/block-rows.js';
import type { Block } from './blocks/blocks.dto.js';
import { Portals } from './blocks/portals.js';
import { EDGE_COLUMNS } from './edges/edge.entity.js';
import type { Edge } from './edges/edges.dto.js';
import { BoardAccess } from './maps/board-access.js';

/** Blocks and links for many parents at once, in a fixed number of statements, and only those in the actor's reach. */
@Injectable()
export class BoardContents {
  constructor(
    private readonly access: BoardAccess,
    private readonly portals: Portals,
  ) {}

  async blocksOfBoards(context: Context, boardIds: string[]): Promise<Block[][]> {
    return manyForEach(boardIds, await this.blocks(context, 'b.board_id', boardIds), (block) => block.boardId);
  }

  async blocksByIds(context: Context, ids: (string | null)[]): Promise<(Block | null)[]> {
    return oneForEach(ids, await this.blocks(context, 'b.id', ids), (block) => block.id);
  }

  async childrenOf(context: Context, ids: string[]): Promise<Block[][]> {
    return manyForEach<Block, string | null>(
      ids,
      await this.blocks(context, 'e.source', ids),
      (block) => block.parentId,
    );
  }

  async edgesOfBoards(context: Context, boardIds: string[]): Promise<Edge[][]> {
    return manyForEach(boardIds, await this.edges(context, 'board_id = ANY($1)', boardIds), (edge) => edge.boardId);
  }

  async edgesOfBlocks(context: Context, ids: string[]): Promise<Edge[][]> {
    const edges = await this.edges(context, 'source = ANY($1) OR target = ANY($1)', ids);
    const ends = edges.flatMap((edge) => [edge.source, edge.target].map((blockId) => ({ blockId, edge })));
    return manyForEach(ids, ends, (end) => end.blockId).map((group) => group.map((end) => end.edge));
  }

  private async blocks(context: Context, column: string, values: (string | null)[]): Promise<Block[]> {
    const rows = await selectBlocks(context.db, `${column} = ANY($1)`, [[...new Set(values)]]);
    const visible = await this.inReach(context, rows, (block) => [block.id]);
    return (await this.portals.conceal(context, visible)).map((row) => toBlock(row, context.actor.key.branchId));
  }

  private async edges(context: Context, condition: string, values: string[]): Promise<Edge[]> {
    const rows = await context.db.rows<Edge>(`SELECT ${EDGE_COLUMNS} FROM edges WHERE ${condition} ORDER BY seq`, [
      [...new Set(values)],
    ]);
    return this.inReach(context, rows, (edge) => [edge.source, edge.target]);
  }

  private async inReach<Row extends { boardId: string }>(
    context: Context,
    rows: Row[],
    blocksOf: (row: Row) => string[],
  ): Promise<Row[]> {
    const boards = await this.access.visible(
      context,
      rows.map((row) => row.boardId),
    );
    const visible = new Set(boards.map((board) => board.id));
    const branch = await this.access.branchInReach(context);
    return rows.filter((row) => visible.has(row.boardId) && blocksOf(row).every((id) => branch?.has(id) ?? true));
  }
}
