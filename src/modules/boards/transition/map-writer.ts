// Reads what a transition needs and writes what it returns. Nothing else changes a map's blocks, frames or links.
import { NEXT_VERSION, type Db, type EventDraft } from '../../../core/index.js';
import { BlockEntity } from '../blocks/block.entity.js';
import { EdgeEntity } from '../edges/edge.entity.js';
import { linksAt } from '../edges/edges.repository.js';
import type { OpenBoard } from '../maps/open-board.js';
import { toTree, type BlockTree } from '../structure/block-tree.js';
import { insertFrames, loadTree, replaceFrames, updateFrames } from '../structure/tree.repository.js';
import type { FrameRows } from './placement.js';
import { transition, type MapRows, type Outcome } from './transition.js';
import { needsOf, wanting, type Cause, type Wanted } from './wanted.js';

/** The board must be open for writing. */
export async function changeMap(board: OpenBoard, wanted: Partial<Wanted>, cause: Cause): Promise<Outcome> {
  const outcome = await planChange(board, wanted, cause);
  await writeMap(board, outcome.rows, outcome.events);
  return outcome;
}

/** Runs the transition without writing. A caller that has loaded the map's tree passes it, to save a second read. */
export async function planChange(
  board: OpenBoard,
  parts: Partial<Wanted>,
  cause: Cause,
  loadedTree?: BlockTree,
): Promise<Outcome> {
  const { db } = board.context;
  const wanted = wanting(parts);
  const needs = needsOf(board.row, wanted, cause);
  const needsLinks = needs.linksAt.length + needs.linksAmong.length > 0;
  const before = {
    board: board.row,
    seat: board.seat,
    reaches: (id: string) => board.reaches(id),
    tree: loadedTree ?? (needs.wholeTree ? await loadTree(db, board.id) : treeOfEdited(wanted)),
    links: needsLinks ? await linksAt(db, needs.linksAt, needs.linksAmong) : [],
    linkCount: needs.linkCount ? await db.table(EdgeEntity).countBy({ boardId: board.id }) : 0,
  };
  return transition(before, wanted, cause);
}

/** Sends one statement for each list that has rows, in an order that the foreign keys and unique indexes allow. */
export async function writeMap(board: OpenBoard, rows: Partial<MapRows>, events: EventDraft[]): Promise<void> {
  const { context } = board;
  const { db } = context;
  const { blocks, links, frames, layout, ranks = [], replaced = [], placed = [], order = [] } = rows;
  const [blockTable, linkTable] = [db.table(BlockEntity), db.table(EdgeEntity)];

  await blockTable.insertMany(blocks?.added ?? []);
  await blockTable.updateMany(blocks?.edited ?? [], NEXT_VERSION);
  await blockTable.updateMany(ranks);
  if (frames) await writeFrames(db, frames);
  if (links) {
    await linkTable.deleteMany(links.removed);
    await linkTable.updateMany(links.released);
    await linkTable.updateMany(links.edited);
    await linkTable.insertMany(links.added);
  }
  await blockTable.deleteMany(blocks?.removed ?? []);
  if (layout && layout.added.length + layout.moved.length > 0) await context.unrecorded(() => writeFrames(db, layout));
  await replaceFrames(db, replaced);
  await updateFrames(db, placed);
  await blockTable.updateMany(order);

  if (events.length > 0) await board.bumpVersion();
  for (const event of events) context.emit(event);
}

async function writeFrames(db: Db, { added, moved }: FrameRows): Promise<void> {
  await insertFrames(db, added);
  await updateFrames(db, moved);
}

function treeOfEdited({ editedBlocks }: Wanted): BlockTree {
  return toTree(editedBlocks.map(({ from }) => ({ ...from, x: from.positionX, y: from.positionY })));
}
