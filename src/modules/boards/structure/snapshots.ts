import { Injectable } from '@nestjs/common';
import { snakeCase } from 'change-case';
import type { Context } from '../../../core/index.js';
import { arrange, type BlockText, type Frame } from '../../../shared/layout/index.js';
import { STYLE_FIELDS, textOf, type BlockRow } from '../blocks/block-rows.js';
import type { BlockColors, BlockTitle } from '../blocks/blocks.dto.js';
import { wornColors } from '../documents/worn-colors.js';
import type { EdgeEntity } from '../edges/edge.entity.js';
import { BoardAccess } from '../maps/board-access.js';
import type { Board } from '../maps/boards.dto.js';
import { noSuch, type OpenBoard } from '../maps/open-board.js';
import { loadSkeleton, type Skeleton } from './skeleton.js';

/** More than the largest block can show. */
const LONGEST_SHOWN_BODY = 45_000;
/** Bodies past this many bytes in all are left off, which bounds the memory and time that one drawing takes. */
const MAX_SHOWN_BYTES = 2_000_000;

export interface MapBlock extends BlockTitle, Frame {
  /** 0 at the top of the snapshot. */
  level: number;
}

export type MapLink = Omit<EdgeEntity, 'boardId'>;

export interface BlockLook {
  text: BlockText;
  colors: BlockColors;
}

/** A map without its bodies, or as much of it as was asked for and is in reach. */
export interface MapSnapshot {
  board: Pick<Board, 'name' | 'shape' | 'linkStyle'>;
  /** As an outline reads. */
  blocks: MapBlock[];
  /** Those with both ends among the blocks, oldest first. */
  links: MapLink[];
  /** Refuses a block that is not in the snapshot. */
  require(blockId: string, argument: string): void;
  /** The blocks where the map's own layout would put them. */
  arranged(): MapBlock[];
  /** Reads what it takes to draw each block, so it needs the transaction to be open still. */
  looks(): Promise<Map<string, BlockLook>>;
}

/** How other modules read a whole map. */
@Injectable()
export class Snapshots {
  constructor(private readonly access: BoardAccess) {}

  async take(context: Context, id: string, branchOf?: string): Promise<MapSnapshot> {
    const board = await this.access.read(context, { by: 'map', id });
    const skeleton = await loadSkeleton(board);
    if (branchOf && !(skeleton.has(branchOf) && board.reaches(branchOf))) throw noSuch('block', 'branchOf', branchOf);
    const blocks = await this.blocksUnder(board, skeleton, branchOf ?? board.seat);
    const ids = new Set(blocks.map((block) => block.id));
    return {
      board: board.row,
      blocks,
      links: (await this.linksOn(board)).filter(({ source, target }) => ids.has(source) && ids.has(target)),
      require(blockId, argument) {
        if (!ids.has(blockId)) throw noSuch('block', argument, blockId);
      },
      arranged() {
        const layout = arrange(skeleton.members, board.row.shape);
        return blocks.map((block) => ({ ...block, ...layout.get(block.id) }));
      },
      looks: () => this.looksOf(board, skeleton, [...ids]),
    };
  }

  private async blocksUnder(board: OpenBoard, skeleton: Skeleton, top: string | null): Promise<MapBlock[]> {
    const { titles } = await board.context.db.one<{ titles: Record<string, string> }>(
      'SELECT json_object_agg(id, title) AS titles FROM blocks WHERE board_id = $1',
      [board.id],
    );
    return skeleton
      .walk(top ? [skeleton.get(top)!] : skeleton.childrenOf(null))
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

  private async linksOn({ context, id }: OpenBoard): Promise<MapLink[]> {
    const { links } = await context.db.one<{ links: MapLink[] | null }>(
      `SELECT json_agg(link) AS links FROM (
         SELECT id, source, target, kind, label, color, direction, weight FROM edges WHERE board_id = $1 ORDER BY seq
       ) link`,
      [id],
    );
    return links ?? [];
  }

  /** Every block's style is read, since colours come down from above the snapshot. */
  private async looksOf(board: OpenBoard, skeleton: Skeleton, ids: string[]): Promise<Map<string, BlockLook>> {
    const rows = await board.context.db.rows<BlockRow>(
      `SELECT id, title, meta_description, chosen_width, chosen_height, ${STYLE_FIELDS.map((field) => snakeCase(field)).join(', ')},
              CASE WHEN sum(octet_length(shown)) OVER (ORDER BY rank, id) <= ${MAX_SHOWN_BYTES} THEN shown END AS content
       FROM (
         SELECT *, CASE WHEN is_text_expanded AND id = ANY($2) THEN left(content, ${LONGEST_SHOWN_BODY}) END AS shown
         FROM blocks WHERE board_id = $1
       ) b`,
      [board.id, ids],
    );
    const byId = new Map(rows.map((row) => [row.id, row]));
    const worn = wornColors(skeleton, (id) => byId.get(id)!, board.row.coloring);
    return new Map(ids.map((id) => [id, { text: textOf(byId.get(id)!), colors: worn.get(id)! }]));
  }
}
