// Turns changes into rows. The rows of one list all have the same columns, so that one statement writes them in order.
import { WRITABLE_FIELDS, type StoredFields } from '../blocks/block-row.js';
import type { BlockEntity } from '../blocks/block.entity.js';
import { LINK_FIELDS, type EdgeEntity } from '../edges/edge.entity.js';
import { childOf, type LinkChange, type NewBlock, type Wanted } from './wanted.js';

export interface TableRows<Row> {
  added: Partial<Row>[];
  edited: Partial<Row>[];
  removed: Partial<Row>[];
}

export interface LinkRows extends TableRows<EdgeEntity> {
  /** Uniqueness is checked row by row, so a link whose child passes to another edited link turns dashed first. */
  released: Partial<EdgeEntity>[];
}

export function blockRows(boardId: string, wanted: Wanted, rankOf: (id: string) => number): TableRows<BlockEntity> {
  const fields = WRITABLE_FIELDS.filter((name) => wanted.addedBlocks.some((block) => block[name] !== undefined));
  const toRow = (block: NewBlock): Partial<BlockEntity> => ({
    ...pick(rounded(block), fields),
    id: block.id,
    boardId,
    content: block.content ?? '',
    rank: rankOf(block.id),
    // A block that comes back has a version that nobody has seen.
    ...(block.former && { version: block.former.version + 1, createdAt: block.former.createdAt }),
  });
  const edits = wanted.editedBlocks.map(({ from, to }) => ({ from, to: rounded(to) }));
  return {
    added: wanted.addedBlocks.map(toRow),
    edited: changedColumns(edits, [...WRITABLE_FIELDS, 'rank']),
    removed: wanted.removedBlocks.map((id) => ({ id })),
  };
}

export function linkRows(changes: readonly LinkChange[]): LinkRows {
  const edits = changes.flatMap(({ from, to }) => (from && to ? [{ from, to }] : []));
  const taken = new Set(edits.map(({ to }) => childOf(to)));
  const passesChildOn = ({ from, to }: (typeof edits)[number]): boolean =>
    childOf(from) !== undefined && childOf(from) !== childOf(to) && taken.has(from.target);
  const released = edits.filter(passesChildOn);
  for (const edit of released) edit.from = { ...edit.from, kind: 'goal' };
  return {
    added: changes.flatMap(({ from, to }) => (from ? [] : [to!])),
    edited: changedColumns(edits, LINK_FIELDS),
    removed: changes.flatMap(({ from, to }) => (to ? [] : [{ id: from!.id }])),
    released: released.map(({ from }) => ({ id: from.id, kind: 'goal' })),
  };
}

/** Returns each edited row with its id and the columns that any of the edits changes. */
function changedColumns<Row extends { id: string }>(
  edits: readonly { from: Row; to: Row }[],
  names: readonly (keyof Row)[],
): Partial<Row>[] {
  const changed = names.filter((name) => edits.some(({ from, to }) => from[name] !== to[name]));
  return edits.map(({ to }) => pick(to, ['id', ...changed]));
}

function pick<Row>(row: Row, names: readonly (keyof Row)[]): Partial<Row> {
  return Object.fromEntries(names.map((name) => [name, row[name] ?? null])) as Partial<Row>;
}

/** Clients compute sizes, and send fractions. */
function rounded<Block extends StoredFields>(block: Block): Block {
  const [chosenWidth, chosenHeight, maxHeight] = [block.chosenWidth, block.chosenHeight, block.maxHeight].map(
    (length) => length && Math.round(length),
  );
  return { ...block, chosenWidth, chosenHeight, maxHeight };
}
