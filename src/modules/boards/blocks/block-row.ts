import { fieldsOf } from '../../../core/index.js';
import { measure, type BlockText, type Size } from '../../../shared/layout/index.js';
import type { BlockEntity } from './block.entity.js';
import { BlockStyle, type Block } from './blocks.dto.js';

/** A stored block, with its parent and its frame. */
export type BlockRow = BlockEntity & Pick<Block, 'parentId' | 'positionX' | 'positionY' | 'width' | 'height'>;

export const STYLE_FIELDS = fieldsOf(BlockStyle).map((field) => field.name as keyof BlockStyle);
export const WRITABLE_FIELDS = [
  'title',
  'metaDescription',
  'content',
  'chosenWidth',
  'chosenHeight',
  ...STYLE_FIELDS,
] as const;

/** The columns of a block that a caller chooses. */
export type StoredFields = Partial<Pick<BlockEntity, (typeof WRITABLE_FIELDS)[number]>> & { title: string };

/** Returns the block with the size that its text needs. */
export function withSize<Fields extends StoredFields>(block: Fields): Fields & Size {
  return { ...block, ...measure(textOf(block)) };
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

/** Returns the block as a caller sees it. The top of a key's branch shows no parent, since that is out of reach. */
export function toBlock(row: BlockRow, seat: string | null): Block {
  const { rank: _rank, chosenWidth: _width, chosenHeight: _height, ...block } = row;
  return block.id === seat ? { ...block, parentId: null } : block;
}
