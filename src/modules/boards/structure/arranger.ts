import { Injectable } from '@nestjs/common';
import { expectVersion, Refusal, type Context } from '../../../core/index.js';
import { arrange, readingOrder, type Frame } from '../../../shared/layout/index.js';
import { BoardAccess } from '../maps/board-access.js';
import { noSuch, type OpenBoard } from '../maps/open-board.js';
import { loadSkeleton, type Bone, type Skeleton } from './skeleton.js';
import type { ArrangeBoardInput, Arrangement } from './structure.dto.js';

export type PlacedBlock = Frame & { id: string };

/** Applies the pure layout to stored maps, and keeps the order of siblings. */
@Injectable()
export class Arranger {
  constructor(private readonly access: BoardAccess) {}

  async arrange(context: Context, { id, version, siblingOrder = [] }: ArrangeBoardInput): Promise<Arrangement> {
    const board = await this.access.write(context, { by: 'map', id });
    expectVersion('The map', board.row.version, version);
    const reranked =
      siblingOrder.length > 0 ? await this.rerank(board, siblingGroups(await loadSkeleton(board), siblingOrder)) : 0;
    const moves = await this.movesFor(board);
    // Where people place blocks by hand, arranging overwrites their work, so it belongs in history.
    const save = (): Promise<void> => this.saveFrames(board, moves);
    await (board.row.keepsArranged ? context.unrecorded(save) : save());
    if (moves.length + reranked > 0) await board.changed('board.arranged');
    return { moved: moves.length };
  }

  /** Lays the map out again after a change, if it keeps itself arranged. */
  async settle(board: OpenBoard): Promise<void> {
    if (!board.row.keepsArranged) return;
    const moves = await this.movesFor(board);
    if (moves.length > 0) await board.context.unrecorded(() => this.saveFrames(board, moves));
  }

  /** After blocks were placed by hand, makes them and their siblings read in the order in which they sit. */
  async adoptOrder(board: OpenBoard, blockIds: readonly string[]): Promise<void> {
    const skeleton = await loadSkeleton(board);
    const parentIds = new Set(blockIds.map((id) => skeleton.get(id)!.parentId));
    const groups = [...parentIds].map((parentId) => {
      const path = parentId ? skeleton.pathTo(parentId) : [];
      return readingOrder(skeleton.childrenOf(parentId), path.at(-1) ?? null, board.row.shape, path[0] ?? null);
    });
    await this.rerank(board, groups);
  }

  async saveFrames({ context }: OpenBoard, blocks: readonly PlacedBlock[]): Promise<void> {
    if (blocks.length === 0) return;
    await context.db.rows(
      `UPDATE block_frames f SET x = placed.x, y = placed.y, width = placed.width, height = placed.height
       FROM unnest($1::uuid[], $2::float8[], $3::float8[], $4::int[], $5::int[]) AS placed (id, x, y, width, height)
       WHERE f.block_id = placed.id`,
      frameColumns(blocks),
    );
  }

  async insertFrames({ context }: OpenBoard, blocks: readonly PlacedBlock[]): Promise<void> {
    await context.db.rows(
      'INSERT INTO block_frames SELECT * FROM unnest($1::uuid[], $2::float8[], $3::float8[], $4::int[], $5::int[])',
      frameColumns(blocks),
    );
  }

  private async movesFor(board: OpenBoard): Promise<PlacedBlock[]> {
    const { members } = await loadSkeleton(board);
    return movedBy(arrange(members, board.row.shape), members);
  }

  /** Deals each group's ranks out again in the group's order, so that siblings outside it keep their places. */
  private async rerank({ context }: OpenBoard, groups: readonly (readonly Bone[])[]): Promise<number> {
    const changes = groups.flatMap((group) => {
      const ranks = group.map((bone) => bone.rank).toSorted((a, b) => a - b);
      return group.flatMap((bone, index) => (bone.rank === ranks[index] ? [] : [{ id: bone.id, rank: ranks[index] }]));
    });
    if (changes.length === 0) return 0;
    await context.db.rows(
      'UPDATE blocks b SET rank = dealt.rank FROM json_to_recordset($1) AS dealt (id uuid, rank int) WHERE b.id = dealt.id',
      [JSON.stringify(changes)],
    );
    return changes.length;
  }
}

/** The blocks that a layout puts somewhere else, with their new frames. */
export function movedBy(layout: ReadonlyMap<string, Frame>, blocks: readonly PlacedBlock[]): PlacedBlock[] {
  return blocks.flatMap(({ id, x, y }) => {
    const frame = layout.get(id);
    return !frame || (frame.x === x && frame.y === y) ? [] : [{ id, ...frame }];
  });
}

function frameColumns(blocks: readonly PlacedBlock[]): unknown[][] {
  return (['id', 'x', 'y', 'width', 'height'] as const).map((column) => blocks.map((block) => block[column]));
}

function siblingGroups(skeleton: Skeleton, siblingOrder: readonly string[][]): Bone[][] {
  const seen = new Set<string>();
  return siblingOrder.map((ids, index) => {
    const argument = `siblingOrder[${index}]`;
    const group = ids.map((id) => {
      if (seen.has(id)) throw new Refusal('invalid', `\`siblingOrder\` names ${id} twice. Name each block once.`);
      seen.add(id);
      const bone = skeleton.get(id);
      if (!bone) throw noSuch('block', argument, id);
      return bone;
    });
    if (new Set(group.map((bone) => bone.parentId)).size === 1) return group;
    throw new Refusal(
      'refused',
      `The blocks in \`${argument}\` do not share one parent. Send a group for each parent.`,
    );
  });
}
