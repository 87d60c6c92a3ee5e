import { snakeCase } from 'change-case';
import { anyOf, fieldsOf, prepared, type Db } from '../../../core/index.js';
import { measure, type BlockText, type Size } from '../../../shared/layout/index.js';
import type { OpenBoard } from '../maps/open-board.js';
import { BlockStyle, type Block } from './blocks.dto.js';

/** A block with the size that was asked for, which is null while the text decides. */
export interface BlockRow extends Block {
  chosenWidth: number | null;
  chosenHeight: number | null;
}

export const STYLE_FIELDS = fieldsOf(BlockStyle).map((field) => field.name as keyof BlockStyle);
const WRITABLE_FIELDS = [
  'title',
  'metaDescription',
  'content',
  'chosenWidth',
  'chosenHeight',
  ...STYLE_FIELDS,
] as const;

/** What the blocks table itself keeps of a block's fields. */
export type StoredFields = Partial<Pick<BlockRow, (typeof WRITABLE_FIELDS)[number]>> & { title: string };

const WRITABLE_COLUMNS = WRITABLE_FIELDS.map((field) => snakeCase(field));

function blocksWhere(condition: string): string {
  return `SELECT b.id, b.board_id, e.source AS parent_id, ${WRITABLE_COLUMNS.map((column) => `b.${column}`).join(', ')},
            f.x AS position_x, f.y AS position_y, f.width, f.height, b.version, b.created_at, b.updated_at
     FROM blocks b JOIN block_frames f ON f.block_id = b.id LEFT JOIN edges e ON e.target = b.id AND e.kind = 'default'
     WHERE ${condition} ORDER BY b.rank, b.id`;
}

/** Blocks as `b`, in sibling order. Their parent links are `e`. */
export function selectBlocks(db: Db, condition: string, parameters: unknown[]): Promise<BlockRow[]> {
  return db.rows(blocksWhere(condition), parameters);
}

const BLOCKS_BY_ID = prepared(blocksWhere(`b.id = ${anyOf('$1::uuid[]')}`));

/** Those of the ids that are on the map and in reach. */
export async function blocksOn(board: OpenBoard, ids: readonly string[]): Promise<BlockRow[]> {
  const rows = await board.context.db.rows<BlockRow>(BLOCKS_BY_ID, [ids.filter((id) => board.reaches(id))]);
  // Not in the query: the planner takes a map that it has not yet seen for empty, and would read all its blocks.
  return rows.filter((row) => row.boardId === board.id);
}

export async function insertBlocks(
  board: OpenBoard,
  blocks: (StoredFields & { id: string; rank: number })[],
): Promise<void> {
  const columns = ['id', 'rank', ...WRITABLE_COLUMNS].join(', ');
  await board.context.db.rows(
    `INSERT INTO blocks (board_id, ${columns}) SELECT $1, ${columns} FROM json_populate_recordset(null::blocks, $2)`,
    [board.id, JSON.stringify(blocks.map((block) => ({ ...toColumns(block), id: block.id, rank: block.rank })))],
  );
}

export async function saveBlocks(db: Db, blocks: readonly BlockRow[]): Promise<void> {
  await db.rows(
    `UPDATE blocks b SET ${WRITABLE_COLUMNS.map((column) => `${column} = saved.${column}`).join(', ')},
            version = b.version + 1, updated_at = now()
     FROM json_populate_recordset(null::blocks, $1) saved WHERE b.id = saved.id AND b.id = ANY($2)`,
    [JSON.stringify(blocks.map((block) => ({ ...toColumns(block), id: block.id }))), blocks.map((block) => block.id)],
  );
}

function toColumns(block: StoredFields): Record<string, unknown> {
  const stored = { ...block, content: block.content ?? '' };
  // Clients compute sizes, and send fractions.
  const whole = (value: unknown): unknown => (typeof value === 'number' ? Math.round(value) : value);
  return Object.fromEntries(WRITABLE_FIELDS.map((field, index) => [WRITABLE_COLUMNS[index], whole(stored[field])]));
}

export function sizeOf(block: StoredFields): Size {
  return measure(textOf(block));
}

export function textOf(block: StoredFields): BlockText {
  return {
    title: block.title,
    metaDescription: block.metaDescription,
    body: block.isTextExpanded ? block.content : null,
    variant: block.blockVariant ?? undefined,
    width: block.chosenWidth,
    height: block.chosenHeight,
    maxHeight: block.maxHeight,
  };
}

/** The block as a caller sees it. The top of a seated key's branch shows no parent, since that is out of reach. */
export function toBlock(
  { chosenWidth: _width, chosenHeight: _height, ...block }: BlockRow,
  seat: string | null,
): Block {
  return block.id === seat ? { ...block, parentId: null } : block;
}
