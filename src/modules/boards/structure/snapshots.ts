import { Injectable } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { arrange, type BlockText, type Frame } from '../../../shared/layout/index.js';
import { textOf } from '../blocks/block-row.js';
import type { BlockColors, BlockTitle } from '../blocks/blocks.dto.js';
import { blocksToDraw } from '../blocks/blocks.repository.js';
import { shownColors } from '../documents/shown-colors.js';
import { linksOfWholeMap, type MapLink } from '../edges/edges.repository.js';
import { BoardAccess } from '../maps/board-access.js';
import type { Board } from '../maps/boards.dto.js';
import { noSuch, type OpenBoard } from '../maps/open-board.js';
import type { BlockTree } from './block-tree.js';
import { loadTitles, loadTree } from './tree.repository.js';

export interface MapBlock extends BlockTitle, Frame {
  /** It is 0 at the top of the snapshot. */
  level: number;
}

export interface BlockLook {
  text: BlockText;
  colors: BlockColors;
}

/** A map without its bodies, or as much of it as was asked for and is in reach. */
export interface MapSnapshot {
  board: Pick<Board, 'name' | 'shape' | 'linkStyle'>;
  /** They are in the order of an outline. */
  blocks: MapBlock[];
  /** These are the links with both ends among the blocks, oldest first. */
  links: MapLink[];
  /** Refuses a block that is not in the snapshot. */
  require(blockId: string, argument: string): void;
  /** Returns the blocks where the map's own layout would put them. */
  arranged(): MapBlock[];
  /** Reads what it takes to draw each block, so it needs the transaction to be open still. */
  looks(): Promise<Map<string, BlockLook>>;
}

/** Other modules read a whole map through this. */
@Injectable()
export class Snapshots {
  constructor(private readonly access: BoardAccess) {}

  async take(context: Context, id: string, branchOf?: string): Promise<MapSnapshot> {
    const board = await this.access.read(context, { by: 'map', id });
    const tree = await loadTree(context.db, id);
    if (branchOf && !(tree.has(branchOf) && board.reaches(branchOf))) throw noSuch('block', 'branchOf', branchOf);
    const blocks = await this.blocksUnder(board, tree, branchOf ?? board.seat);
    const ids = new Set(blocks.map((block) => block.id));
    return {
      board: board.row,
      blocks,
      links: (await linksOfWholeMap(context.db, id)).filter(({ source, target }) => ids.has(source) && ids.has(target)),
      require(blockId, argument) {
        if (!ids.has(blockId)) throw noSuch('block', argument, blockId);
      },
      arranged() {
        const layout = arrange(tree.members, board.row.shape);
        return blocks.map((block) => ({ ...block, ...layout.get(block.id) }));
      },
      looks: () => this.looksOf(board, tree, [...ids]),
    };
  }

  private async blocksUnder(board: OpenBoard, tree: BlockTree, top: string | null): Promise<MapBlock[]> {
    const titles = await loadTitles(board.context.db, board.id);
    return tree
      .walk(top ? [tree.get(top)!] : tree.childrenOf(null))
      .map(({ member: { id, x, y, width, height }, level }) => ({
        id,
        title: titles[id]!,
        level,
        x,
        y,
        width,
        height,
      }));
  }

  /** Every block's style is read, since colours come down from above the snapshot. */
  private async looksOf(board: OpenBoard, tree: BlockTree, ids: string[]): Promise<Map<string, BlockLook>> {
    const rows = await blocksToDraw(board.context.db, board.id, ids);
    const byId = new Map(rows.map((row) => [row.id, row]));
    const shown = shownColors(tree, (id) => byId.get(id)!, board.row.coloring);
    return new Map(ids.map((id) => [id, { text: textOf(byId.get(id)!), colors: shown.get(id)! }]));
  }
}
