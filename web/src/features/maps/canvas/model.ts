import type { CanvasQuery } from './canvas.generated';
import { measure, type Frame } from './layout';

export type Board = NonNullable<CanvasQuery['board']>;
export type Block = Board['blocks'][number];
export type Link = Board['edges'][number];

const UNSAVED = 'unsaved-';
let issued = 0;

/** Stands for a block until the server has given it an id. */
export const unsavedId = (): string => `${UNSAVED}${++issued}`;
export const isUnsaved = (id: string): boolean => id.startsWith(UNSAVED);

export function newBlock(id: string, parentId: string | null, title: string, { x, y }: Pick<Frame, 'x' | 'y'>): Block {
  return {
    id,
    parentId,
    title,
    positionX: x,
    positionY: y,
    ...measure({ title: title || 'A new block' }),
    version: 0,
    links: [],
    metaDescription: null,
    blockVariant: null,
    linkedBoardId: null,
    isTextExpanded: null,
    styleInherited: null,
    color: null,
    colorLight: null,
    colorDark: null,
    bgColor: null,
    bgColorLight: null,
    bgColorDark: null,
  };
}

export function frameOf({ positionX, positionY, width, height }: Block): Frame {
  return { x: positionX, y: positionY, width, height };
}

export function siblingsOf({ blocks }: Board, parentId: string | null): string[] {
  return blocks.filter((block) => block.parentId === parentId).map(({ id }) => id);
}

/** A block and all that hangs under it, parents first. */
export function branchOf({ blocks }: Board, id: string): Block[] {
  const children = Map.groupBy(blocks, (block) => block.parentId);
  const branch = blocks.filter((block) => block.id === id);
  for (const block of branch) branch.push(...(children.get(block.id) ?? []));
  return branch;
}

export function ancestorsOf({ blocks }: Board, id: string): string[] {
  const parents = new Map(blocks.map((block) => [block.id, block.parentId]));
  const found = new Set<string>();
  for (let above = parents.get(id); above && !found.has(above); above = parents.get(above)) found.add(above);
  return [...found];
}

/** Puts a block right after another, or else last. Without its parent, it is top-level. */
export function withBlock(board: Board, block: Block, after?: string): Board {
  const others = board.blocks.filter(({ id }) => id !== block.id);
  const parentId = others.some(({ id }) => id === block.parentId) ? block.parentId : null;
  const index = others.findIndex(({ id }) => id === after) + 1 || others.length;
  return { ...board, blocks: others.toSpliced(index, 0, { ...block, parentId }) };
}

export function withOrder(board: Board, ids: string[]): Board {
  const ordered = ids.flatMap((id) => board.blocks.find((block) => block.id === id) ?? []);
  const members = new Set(ordered);
  return { ...board, blocks: board.blocks.map((block) => (members.has(block) ? ordered.shift()! : block)) };
}

export function withPatch(board: Board, id: string, patch: Partial<Block>): Board {
  const patched = (block: Block): Block => {
    const next = { ...block, ...patch };
    const isResized = next.title !== block.title || next.blockVariant !== block.blockVariant;
    if (!isResized || next.isTextExpanded) return next;
    const { title, metaDescription, blockVariant } = next;
    return { ...next, ...measure({ title, metaDescription, variant: blockVariant ?? undefined }) };
  };
  return { ...board, blocks: board.blocks.map((block) => (block.id === id ? patched(block) : block)) };
}
