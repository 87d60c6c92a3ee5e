import { jsonOf, type Db } from '../../../core/index.js';
import type { BlockFrame, BlockTree } from './block-tree.js';
import { Hierarchy } from './hierarchy.js';

type TreeRow = [id: string, parentId: string | null, rank: number, x: number, y: number, width: number, height: number];

const SENT_FRAMES = 'unnest($1::uuid[], $2::float8[], $3::float8[], $4::int[], $5::int[])';

/** Reads the tree as one JSON value, because parsing thousands of rows costs more than the query does. */
export async function loadTree(db: Db, boardId: string): Promise<BlockTree> {
  const rows = await db.value(
    jsonOf<TreeRow[]>(),
    `SELECT coalesce(json_agg(json_build_array(b.id, e.source, b.rank, f.x, f.y, f.width, f.height) ORDER BY b.rank, b.id), '[]') AS tree
     FROM blocks b JOIN block_frames f ON f.block_id = b.id LEFT JOIN edges e ON e.target = b.id AND e.kind = 'default'
     WHERE b.board_id = $1`,
    [boardId],
  );
  return new Hierarchy(
    rows.map(([id, parentId, rank, x, y, width, height]) => ({ id, parentId, rank, x, y, width, height })),
  );
}

/** Returns the title of each block, by its id. */
export function loadTitles(db: Db, boardId: string): Promise<Record<string, string>> {
  const sql = `SELECT coalesce(json_object_agg(id, title), '{}') FROM blocks WHERE board_id = $1`;
  return db.value(jsonOf<Record<string, string>>(), sql, [boardId]);
}

/** Returns the block and all that hang under it. */
export function branchIds(db: Db, blockId: string): Promise<string[]> {
  return db.values(
    String,
    `WITH RECURSIVE branch AS (
       SELECT id FROM blocks WHERE id = $1
       UNION ALL SELECT e.target FROM branch JOIN edges e ON e.source = branch.id AND e.kind = 'default'
     ) SELECT id FROM branch`,
    [blockId],
  );
}

export async function insertFrames(db: Db, frames: readonly BlockFrame[]): Promise<void> {
  if (frames.length > 0) await db.run(`INSERT INTO block_frames SELECT * FROM ${SENT_FRAMES}`, asColumns(frames));
}

/** History keeps all of a row that is deleted, and of one that is updated only what differs. */
export async function replaceFrames(db: Db, frames: readonly BlockFrame[]): Promise<void> {
  if (frames.length === 0) return;
  await db.run('DELETE FROM block_frames WHERE block_id = ANY($1)', [frames.map(({ id }) => id)]);
  await insertFrames(db, frames);
}

export async function updateFrames(db: Db, frames: readonly BlockFrame[]): Promise<void> {
  if (frames.length === 0) return;
  await db.run(
    `UPDATE block_frames f SET x = sent.x, y = sent.y, width = sent.width, height = sent.height
     FROM ${SENT_FRAMES} AS sent (id, x, y, width, height) WHERE f.block_id = sent.id`,
    asColumns(frames),
  );
}

function asColumns(frames: readonly BlockFrame[]): unknown[][] {
  return (['id', 'x', 'y', 'width', 'height'] as const).map((column) => frames.map((frame) => frame[column]));
}
