// Writes an undo's rows in an order that the foreign keys allow, and never lets a cascade take later work with it.
import type { Context, Db } from '../../../core/index.js';
import { collideOn, TableWriter, type Plan, type Step } from '../../history/index.js';
import { BlockEntity, BlockFrameEntity } from '../blocks/block.entity.js';
import { EdgeEntity } from '../edges/edge.entity.js';
import { BoardEntity } from '../maps/board.entity.js';
import { BoardMemberEntity } from '../sharing/board-member.entity.js';

export async function writeMapRows(context: Context, plan: Plan): Promise<void> {
  const { db } = context;
  const [boards, blocks] = [plan.steps(BoardEntity), plan.steps(BlockEntity)];
  const edges = plan.steps(EdgeEntity);
  await forgetLostMaps(db, boards, blocks);
  const [boardRows, blockRows] = [new TableWriter(db, BoardEntity, boards), new TableWriter(db, BlockEntity, blocks)];

  await boardRows.restore();
  await boardRows.update();
  await restoreShares(context, plan.steps(BoardMemberEntity));
  await blockRows.restore();
  await blockRows.update();
  await writeFrames(db, plan.steps(BlockFrameEntity));
  await writeEdges(db, edges);
  await requireNone(db, LINKED_BLOCKS, removed(blocks), 'has links that were added since');
  await blockRows.remove();
  await requireNone(db, FILLED_MAPS, removed(boards), 'has blocks or maps in it that were added since');
  await boardRows.remove();
}

const LINKED_BLOCKS = `SELECT 'block:' || source AS item FROM edges WHERE source = ANY($1)
                       UNION SELECT 'block:' || target FROM edges WHERE target = ANY($1)`;
const FILLED_MAPS = `SELECT 'board:' || board_id AS item FROM blocks WHERE board_id = ANY($1)
                     UNION SELECT 'board:' || parent_board_id FROM boards WHERE parent_board_id = ANY($1) AND id <> ALL($1)`;
const MISSING_BLOCKS = `SELECT 'block:' || wanted AS item FROM unnest($1::uuid[]) wanted
                        WHERE (SELECT true FROM blocks WHERE id = wanted) IS NULL`;
const CHILD_BLOCKS = `SELECT 'block:' || target AS item FROM edges WHERE target = ANY($1) AND kind = 'default'`;

function removed(steps: Step<{ id: string }>[]): string[] {
  return steps.filter(({ to }) => !to).map(({ row }) => row.id);
}

async function requireNone(db: Db, sql: string, ids: string[], problem: string): Promise<void> {
  if (ids.length === 0) return;
  const found = await db.rows<{ item: string }>(sql, [[...new Set(ids)]]);
  collideOn(
    found.map(({ item }) => item),
    problem,
  );
}

/** A portal to a map that has gone since leads nowhere, and a map that was filed under one goes to the top. */
async function forgetLostMaps(db: Db, boards: Step<BoardEntity>[], blocks: Step<BlockEntity>[]): Promise<void> {
  const named = [...boards.map(({ to }) => to?.parentBoardId), ...blocks.map(({ to }) => to?.linkedBoardId)];
  const found = await db.rows<{ id: string }>('SELECT id FROM boards WHERE id = ANY($1)', [named.filter(Boolean)]);
  const existing = new Set<string | null | undefined>([...found, ...boards.map(({ to }) => to)].map((map) => map?.id));
  for (const { to } of boards) if (to && !existing.has(to.parentBoardId)) to.parentBoardId = null;
  for (const { to } of blocks) if (to && !existing.has(to.linkedBoardId)) to.linkedBoardId = null;
}

/** Only for people who are still in the workspace. */
async function restoreShares({ db, actor }: Context, shares: Step<BoardMemberEntity>[]): Promise<void> {
  if (shares.length === 0) return;
  await db.rows(
    `INSERT INTO board_members SELECT share.* FROM jsonb_populate_recordset(null::board_members, $2) share
     JOIN boards ON boards.id = share.board_id JOIN members m ON m.workspace_id = $1 AND m.user_id = share.user_id`,
    [
      actor.workspace.id,
      JSON.stringify(
        shares
          .filter(({ from }) => !from)
          .map(({ row }) => ({ board_id: row.boardId, user_id: row.userId, role: row.role })),
      ),
    ],
  );
}

/** A block's first frame is outside history, so a block that came and went leaves a frame with nothing to go on. */
async function writeFrames(db: Db, frames: Step<BlockFrameEntity>[]): Promise<void> {
  if (frames.length === 0) return;
  const ids = frames.map(({ row }) => row.blockId);
  const missing = new Set((await db.rows<{ item: string }>(MISSING_BLOCKS, [ids])).map(({ item }) => item));
  const placed = frames.filter(({ row }) => !missing.has(`block:${row.blockId}`));
  const rows = new TableWriter(db, BlockFrameEntity, placed);
  await rows.restore();
  await rows.update();
}

async function writeEdges(db: Db, edges: Step<EdgeEntity>[]): Promise<void> {
  await new TableWriter(db, EdgeEntity, edges).remove();
  // Uniqueness is checked row by row, so each link lets go of its old child before any takes a new one.
  const lettingGo = edges.filter(({ from, to }) => to && childOf(from) && childOf(from) !== childOf(to));
  const dashed = lettingGo.map((step) => ({ ...step, to: { ...step.from!, kind: 'goal' as const } }));
  await new TableWriter(db, EdgeEntity, dashed).update();
  for (const step of lettingGo) step.from = { ...step.from!, kind: 'goal' };

  const ends = edges.flatMap(({ from, to }) => (!from && to ? [to.source, to.target] : []));
  await requireNone(db, MISSING_BLOCKS, ends, 'was deleted since, so a link to it cannot come back');
  const children = edges.flatMap(({ from, to }) => (childOf(from) ? [] : (childOf(to) ?? [])));
  await requireNone(db, CHILD_BLOCKS, children, 'has been given another parent since');
  const rows = new TableWriter(db, EdgeEntity, edges);
  await rows.update();
  await rows.restore();
}

function childOf(edge: EdgeEntity | null): string | undefined {
  return edge?.kind === 'default' ? edge.target : undefined;
}
