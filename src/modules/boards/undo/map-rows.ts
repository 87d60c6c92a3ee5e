// Writes an undo's rows in an order that the foreign keys allow, and never lets a cascade take later work with it.
import type { Context, Db } from '../../../core/index.js';
import { collideOn, TableWriter, type Plan, type Step } from '../../history/index.js';

export interface BoardColumns {
  id: string;
  name: string;
  owner_id: string;
  parent_board_id: string | null;
}

export interface BlockColumns {
  id: string;
  board_id: string;
  linked_board_id: string | null;
}

export interface EdgeColumns {
  id: string;
  board_id: string;
  source: string;
  target: string;
  kind: string;
}

export async function writeMapRows(context: Context, plan: Plan): Promise<void> {
  const { db } = context;
  const [boards, blocks] = [plan.steps<BoardColumns>('boards'), plan.steps<BlockColumns>('blocks')];
  const edges = plan.steps<EdgeColumns>('edges');
  await forgetLostMaps(db, boards, blocks);
  const [boardRows, blockRows] = [new TableWriter(db, 'boards', boards), new TableWriter(db, 'blocks', blocks)];

  await boardRows.restore();
  await boardRows.update();
  await restoreShares(context, plan.steps('board_members'));
  await restoreSkills(db, plan.steps('skill_boards'));
  await blockRows.restore();
  await blockRows.update();
  await writeFrames(db, plan.steps('block_frames'));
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
async function forgetLostMaps(db: Db, boards: Step<BoardColumns>[], blocks: Step<BlockColumns>[]): Promise<void> {
  const named = [...boards.map(({ to }) => to?.parent_board_id), ...blocks.map(({ to }) => to?.linked_board_id)];
  const found = await db.rows<{ id: string }>('SELECT id FROM boards WHERE id = ANY($1)', [named.filter(Boolean)]);
  const existing = new Set<string | null | undefined>([...found, ...boards.map(({ to }) => to)].map((map) => map?.id));
  for (const { to } of boards) if (to && !existing.has(to.parent_board_id)) to.parent_board_id = null;
  for (const { to } of blocks) if (to && !existing.has(to.linked_board_id)) to.linked_board_id = null;
}

/** Only for people who are still in the workspace. */
async function restoreShares({ db, actor }: Context, shares: Step[]): Promise<void> {
  if (shares.length === 0) return;
  await db.rows(
    `INSERT INTO board_members SELECT share.* FROM jsonb_populate_recordset(null::board_members, $2) share
     JOIN boards ON boards.id = share.board_id JOIN members m ON m.workspace_id = $1 AND m.user_id = share.user_id`,
    [actor.workspace.id, JSON.stringify(shares.filter(({ from }) => !from).map(({ to }) => to))],
  );
}

/** Only those that still exist. The lock passes over one that is being deleted, where the foreign key would fail. */
async function restoreSkills(db: Db, placements: Step[]): Promise<void> {
  if (placements.length === 0) return;
  await db.rows(
    `INSERT INTO skill_boards SELECT placed.* FROM jsonb_populate_recordset(null::skill_boards, $1) placed
     JOIN boards ON boards.id = placed.board_id JOIN skills ON skills.id = placed.skill_id FOR KEY SHARE OF skills`,
    [JSON.stringify(placements.filter(({ from }) => !from).map(({ to }) => to))],
  );
}

/** A block's first frame is outside history, so a block that came and went leaves a frame with nothing to go on. */
async function writeFrames(db: Db, frames: Step<{ block_id: string }>[]): Promise<void> {
  if (frames.length === 0) return;
  const ids = frames.map(({ row }) => row.block_id);
  const missing = new Set((await db.rows<{ item: string }>(MISSING_BLOCKS, [ids])).map(({ item }) => item));
  const placed = frames.filter(({ row }) => !missing.has(`block:${row.block_id}`));
  const rows = new TableWriter(db, 'block_frames', placed);
  await rows.restore();
  await rows.update();
}

async function writeEdges(db: Db, edges: Step<EdgeColumns>[]): Promise<void> {
  await new TableWriter(db, 'edges', edges).remove();
  // Uniqueness is checked row by row, so each link lets go of its old child before any takes a new one.
  const lettingGo = edges.filter(({ from, to }) => to && childOf(from) && childOf(from) !== childOf(to));
  const dashed = lettingGo.map((step) => ({ ...step, to: { ...step.from!, kind: 'goal' } }));
  await new TableWriter(db, 'edges', dashed).update();
  for (const step of lettingGo) step.from = { ...step.from!, kind: 'goal' };

  const ends = edges.flatMap(({ from, to }) => (!from && to ? [to.source, to.target] : []));
  await requireNone(db, MISSING_BLOCKS, ends, 'was deleted since, so a link to it cannot come back');
  const children = edges.flatMap(({ from, to }) => (childOf(from) ? [] : (childOf(to) ?? [])));
  await requireNone(db, CHILD_BLOCKS, children, 'has been given another parent since');
  const rows = new TableWriter(db, 'edges', edges);
  await rows.update();
  await rows.restore();
}

function childOf(edge: EdgeColumns | null): string | undefined {
  return edge?.kind === 'default' ? edge.target : undefined;
}
