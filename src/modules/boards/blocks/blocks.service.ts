import { Injectable } from '@nestjs/common';
import { changedFields, expectVersion, isEmpty, Refusal, type Context } from '../../../core/index.js';
import { EdgesService } from '../edges/edges.service.js';
import { BoardAccess } from '../maps/board-access.js';
import { noSuch, type OpenBoard } from '../maps/open-board.js';
import { Arranger, type PlacedBlock } from '../structure/arranger.js';
import { blocksOn, saveBlocks, toBlock, type BlockRow } from './block-rows.js';
import type {
  Block,
  BlockItem,
  BlockPatch,
  BlockTitle,
  DeletedBlock,
  UpdateBlockInput,
  UpdateBlocksInput,
  UpdatedBlocks,
  VersionedBlockInput,
} from './blocks.dto.js';
import { patchBlock } from './patch-block.js';
import { Portals } from './portals.js';

interface Edit {
  before: BlockRow;
  after: BlockRow;
  patch: BlockPatch;
  /** Where the patch stands in the input. */
  path: string;
}

@Injectable()
export class BlocksService {
  constructor(
    private readonly access: BoardAccess,
    private readonly arranger: Arranger,
    private readonly edges: EdgesService,
    private readonly portals: Portals,
  ) {}

  async get(context: Context, id: string): Promise<Block> {
    const board = await this.access.read(context, { by: 'block', id });
    return this.show(board, id);
  }

  async update(context: Context, { id, version, patch }: UpdateBlockInput): Promise<Block> {
    const board = await this.access.write(context, { by: 'block', id });
    const before = await this.find(board, id);
    if (patch.parentId && id === board.seat) board.forbidWhenSeated('cannot move the top of it.');
    await this.save(board, [{ before, patch, path: 'patch', after: patchBlock(before, patch, version) }]);
    return this.show(board, id);
  }

  async updateMany(context: Context, { id, version, items }: UpdateBlocksInput): Promise<UpdatedBlocks> {
    const board = await this.access.write(context, { by: 'map', id });
    expectVersion('The map', board.row.version, version);
    const ids = distinctIds(items);
    const read = async (): Promise<Map<string, BlockRow>> =>
      new Map((await blocksOn(board, ids)).map((row) => [row.id, row]));
    const current = await read();
    const edits = items.flatMap((item, index) => {
      const before = current.get(item.id);
      const path = `items[${index}].patch`;
      return before ? [{ before, patch: item.patch, path, after: patchBlock(before, item.patch, item.version) }] : [];
    });
    await this.save(board, edits);
    const saved = await read();
    const updated = edits.map(({ before }) => toBlock(saved.get(before.id)!, board.seat));
    return {
      updated: await this.portals.conceal(context, updated),
      missing: ids.filter((blockId) => !current.has(blockId)),
    };
  }

  async delete(context: Context, { id, version }: VersionedBlockInput): Promise<DeletedBlock> {
    const board = await this.access.write(context, { by: 'block', id });
    expectVersion(`The block ${id}`, (await this.find(board, id)).version, version);
    const neighbours = await context.db.rows<BlockTitle & { isChild: boolean }>(
      `SELECT b.id, b.title, e.kind = 'default' AND e.source = $1 AS is_child
       FROM edges e JOIN blocks b ON b.id = CASE WHEN e.source = $1 THEN e.target ELSE e.source END
       WHERE e.source = $1 OR e.target = $1 ORDER BY b.rank`,
      [id],
    );
    const orphaned = neighbours.filter((block) => block.isChild).map((child) => ({ id: child.id, title: child.title }));
    if (id === board.seat) board.forbidWhenSeated('cannot delete the top of it.');
    if (orphaned.length > 0)
      board.forbidWhenSeated("this block's children would fall out of it. Re-hang or delete them first.");
    if (!neighbours.every((block) => board.reaches(block.id)))
      board.forbidWhenSeated('this block has a link that leaves it.');

    await context.db.rows('DELETE FROM blocks WHERE id = $1', [id]);
    await this.arranger.settle(board);
    await board.changed('block.deleted', { blockIds: [id] });
    return { id, orphaned };
  }

  private async save(board: OpenBoard, allEdits: Edit[]): Promise<void> {
    await this.guardPortals(board.context, allEdits);
    const edits = allEdits.filter(({ before, after }) => !isEmpty(changedFields(before, after)));
    if (edits.length === 0) return;
    const changing = (...fields: (keyof BlockRow)[]): Edit[] =>
      edits.filter(({ before, after }) => fields.some((field) => before[field] !== after[field]));

    await saveBlocks(
      board.context.db,
      edits.map((edit) => edit.after),
    );
    const [rehung, resized] = [changing('parentId'), changing('width', 'height')];
    for (const { after } of rehung) await this.edges.rehang(board, after.id, after.parentId!);
    if (resized.length > 0) {
      await board.context.unrecorded(() =>
        this.arranger.saveFrames(
          board,
          resized.map(({ before, after }) => frameOf(before, after)),
        ),
      );
    }
    if (rehung.length + resized.length > 0) await this.arranger.settle(board);
    await this.placeByHand(
      board,
      edits.filter(({ patch }) => patch.positionX !== undefined || patch.positionY !== undefined),
    );
    await board.changed('block.updated', { blockIds: edits.map((edit) => edit.after.id) });
  }

  private async guardPortals(context: Context, edits: Edit[]): Promise<void> {
    await this.portals.requireVisible(
      context,
      edits.map(({ patch, path }) => ({ ...patch, path })),
    );
    // A hidden portal reads as null, so a client that sends back what it read does not mean to clear it.
    const clearing = edits.filter(({ patch }) => patch.linkedBoardId === null);
    const isHidden = await this.portals.hiddenAmong(
      context,
      clearing.map(({ before }) => before),
    );
    for (const { before, after } of clearing) if (isHidden(before)) after.linkedBoardId = before.linkedBoardId;
  }

  /** Comes after arranging, so that a position outlasts the write that sent it. */
  private async placeByHand(board: OpenBoard, edits: Edit[]): Promise<void> {
    if (edits.length === 0) return;
    await this.arranger.saveFrames(
      board,
      edits.map(({ after }) => frameOf(after, after)),
    );
    // The order of the seat and its siblings belongs to the map outside the branch.
    const ids = edits.map(({ after }) => after.id).filter((id) => id !== board.seat);
    await this.arranger.adoptOrder(board, ids);
  }

  private async show(board: OpenBoard, id: string): Promise<Block> {
    const [block] = await this.portals.conceal(board.context, [await this.find(board, id)]);
    return toBlock(block!, board.seat);
  }

  private async find(board: OpenBoard, id: string): Promise<BlockRow> {
    const [block] = await blocksOn(board, [id]);
    if (!block) throw noSuch('block', 'id', id);
    return block;
  }
}

function frameOf({ id, positionX, positionY }: Block, { width, height }: Block): PlacedBlock {
  return { id, x: positionX, y: positionY, width, height };
}

function distinctIds(items: readonly BlockItem[]): string[] {
  const ids = items.map((item) => item.id);
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
  if (repeated)
    throw new Refusal('invalid', `\`items\` names the block ${repeated} twice. Send one patch for each block.`);
  return ids;
}
