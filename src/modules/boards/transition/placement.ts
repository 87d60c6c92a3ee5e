// Where a change leaves the blocks, and in which order it leaves siblings that were placed by hand.
import { arrange, placeAmong, readingOrder, type Frame, type MapShape } from '../../../shared/layout/index.js';
import { frameOf, isSameFrame, ranksInOrder, toTree, withChanges } from '../structure/block-tree.js';
import type { BlockFrame, BlockRank, BlockTree } from '../structure/block-tree.js';
import { rearranges, type MapBefore, type Wanted } from './wanted.js';

export interface FrameRows {
  added: readonly BlockFrame[];
  moved: readonly BlockFrame[];
}

export interface Placement {
  /** Frames that come back from history. */
  frames: FrameRows;
  /** Sizes and positions that follow from the rest of the change, and so stay out of history. */
  layout: FrameRows;
  /** Every frame of a map that begins to arrange itself. History keeps them, as the old ones were set by hand. */
  replaced: readonly BlockFrame[];
  /** Frames that were chosen by hand, and the order of siblings that they give. */
  placed: readonly BlockFrame[];
  order: readonly BlockRank[];
}

/** `tree` has the parents, ranks and sizes that the change leaves. */
export function placeBlocks(before: MapBefore, wanted: Wanted, tree: BlockTree): Placement {
  const { board, seat } = before;
  const restored = new Map(wanted.frames.map((frame) => [frame.id, frame]));
  const stored = (id: string): Frame | undefined => restored.get(id) ?? before.tree.get(id);
  const chosen = board.keepsArranged ? [] : wanted.addedBlocks.filter(({ at }) => at).map(({ id }) => id);
  const isChosen = new Set(chosen);
  const frames = rearranges(board, wanted)
    ? arrange(tree.members, board.shape)
    : placeWhereThereIsRoom(tree, (id) => isChosen.has(id) || stored(id) !== undefined, board.shape);

  const beginsToArrange = board.keepsArranged && wanted.settings.includes('keepsArranged');
  const layout = { added: [] as BlockFrame[], moved: [] as BlockFrame[] };
  const replaced: BlockFrame[] = [];
  for (const block of tree.members) {
    const [from, to] = [stored(block.id), frames.get(block.id) ?? block];
    if (from && beginsToArrange) replaced.push(frameOf(block.id, to));
    else if (!from || !isSameFrame(from, to)) (from ? layout.moved : layout.added).push(frameOf(block.id, to));
  }

  const placed = wanted.placed.map(({ id, x, y }) => frameOf(id, { ...tree.get(id)!, x, y }));
  // The order of a branch's top and its siblings belongs to the map outside the branch.
  const byHand = [...chosen, ...placed.map(({ id }) => id)].filter((id) => id !== seat);
  const finalTree = (): BlockTree =>
    toTree(withChanges(tree.members, [...layout.added, ...layout.moved, ...replaced, ...placed]));
  const newIds = new Set(wanted.addedBlocks.map(({ id }) => id));
  return {
    frames: {
      added: wanted.frames.filter(({ id }) => newIds.has(id)),
      moved: wanted.frames.filter(({ id }) => !newIds.has(id)),
    },
    layout,
    replaced,
    placed,
    order: byHand.length > 0 ? ranksByPosition(finalTree(), byHand, board.shape) : [],
  };
}

function placeWhereThereIsRoom(
  tree: BlockTree,
  hasPlace: (id: string) => boolean,
  shape: MapShape,
): Map<string, Frame> {
  const waiting = tree.members.filter(({ id }) => !hasPlace(id));
  if (waiting.length === 0) return new Map();
  const taken = tree.members.filter(({ id }) => hasPlace(id));
  return placeAmong(new Map(taken.map((block) => [block.id, block])), waiting, shape);
}

/** Returns the ranks that make the blocks and their siblings read in the order in which they sit. */
function ranksByPosition(tree: BlockTree, blockIds: readonly string[], shape: MapShape): BlockRank[] {
  const parentIds = new Set(blockIds.map((id) => tree.get(id)!.parentId));
  const groups = [...parentIds].map((parentId) => {
    const path = parentId ? tree.pathTo(parentId) : [];
    return readingOrder(tree.childrenOf(parentId), path.at(-1) ?? null, shape, path[0] ?? null);
  });
  return ranksInOrder(groups);
}
