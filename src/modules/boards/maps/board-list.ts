import type { Board, NestedBoard } from './boards.dto.js';

export function matchesSearch({ name, metaDescription }: Board, search = ''): boolean {
  const text = `${name} ${metaDescription ?? ''}`.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** Nests each kept map under its nearest kept ancestor. Pinned maps come first; otherwise the order stays. */
export function nestBoards(boards: readonly Board[], keep: (board: Board) => boolean, flat = false): NestedBoard[] {
  const parentOf = new Map(boards.map((board) => [board.id, board.parentBoardId]));
  const kept = boards.filter(keep).toSorted((a, b) => Number(b.pinned) - Number(a.pinned));
  const nested = new Map<string, NestedBoard>(kept.map((board) => [board.id, { ...board, children: [] }]));
  const top: NestedBoard[] = [];
  for (const board of nested.values()) {
    let ancestor = flat ? null : board.parentBoardId;
    while (ancestor && !nested.has(ancestor)) ancestor = parentOf.get(ancestor) ?? null;
    (ancestor ? nested.get(ancestor)!.children : top).push(board);
  }
  return top;
}
