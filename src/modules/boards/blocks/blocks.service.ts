import { Injectable } from '@nestjs/common';
import { changedFields, expectVersion, isEmpty, Refusal, type Context } from '../../../core/index.js';
import { newLink } from '../edges/new-link.js';
import { BoardAccess } from '../maps/board-access.js';
import { noSuch, type OpenBoard } from '../maps/open-board.js';
import { EDIT } from '../transition/edit-cause.js';
import { changeMap } from '../transition/map-writer.js';
import type { LinkChange } from '../transition/wanted.js';
import { toBlock, type BlockRow } from './block-row.js';
import type {
  Block,
  BlockItem,
  BlockPatch,
  DeletedBlock,
  UpdateBlockInput,
  UpdateBlocksInput,
  UpdatedBlocks,
  VersionedBlockInput,
} from './blocks.dto.js';
import { blocksOn, neighboursOf } from './blocks.repository.js';
import { patchBlock } from './patch-block.js';
import { Portals } from './portals.js';

interface Edit {
  from: BlockRow;
  to: BlockRow;
  patch: BlockPatch;
  /** Where the patch stands in the input. */
  path: string;
}

@Injectable()
export class BlocksService {
  constructor(
    private readonly access: BoardAccess,
    private readonly portals: Portals,
  ) {}

  async get(context: Context, id: string): Promise<Block> {
    const board = await this.access.read(context, { by: 'block', id });
    return this.show(board, id);
  }

  async update(context: Context, { id, version, patch }: UpdateBlockInput): Promise<Block> {
    const board = await this.access.write(context, { by: 'block', id });
    const from = await this.find(board, id);
    if (patch.parentId && id === board.seat) board.forbidWhenSeated('cannot move the top of it.');
    await this.save(board, [{ from, patch, path: 'patch', to: patchBlock(from, patch, version) }]);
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
      const from = current.get(item.id);
      const path = `items[${index}].patch`;
      return from ? [{ from, patch: item.patch, path, to: patchBlock(from, item.patch, item.version) }] : [];
    });
    await this.save(board, edits);
    const saved = await read();
    const updated = edits.map(({ from }) => toBlock(saved.get(from.id)!, board.seat));
    return {
      updated: await this.portals.conceal(context, updated),
      missing: ids.filter((blockId) => !current.has(blockId)),
    };
  }

  async delete(context: Context, { id, version }: VersionedBlockInput): Promise<DeletedBlock> {
    const board = await this.access.write(context, { by: 'block', id });
    expectVersion(`The block ${id}`, (await this.find(board, id)).version, version);
    const neighbours = await neighboursOf(context.db, id);
    const orphaned = neighbours.filter((block) => block.isChild).map((child) => ({ id: child.id, title: child.title }));
    if (id === board.seat) board.forbidWhenSeated('cannot delete the top of it.');
    if (orphaned.length > 0)
      board.forbidWhenSeated("this block's children would fall out of it. Re-hang or delete them first.");
    if (!neighbours.every((block) => board.reaches(block.id)))
      board.forbidWhenSeated('this block has a link that leaves it.');

    await changeMap(board, { removedBlocks: [id] }, EDIT);
    return { id, orphaned };
  }

  private async save(board: OpenBoard, allEdits: Edit[]): Promise<void> {
    await this.guardPortals(board.context, allEdits);
    const edits = allEdits.filter(({ from, to }) => !isEmpty(changedFields(from, to)));
    const links = edits
      .filter(({ from, to }) => from.parentId !== to.parentId)
      .map(({ to }): LinkChange => ({ from: null, to: newLink(board.id, to.parentId!, to.id), mode: 'rehang' }));
    const placed = edits
      .filter(({ patch }) => patch.positionX !== undefined || patch.positionY !== undefined)
      .map(({ to }) => ({ id: to.id, x: to.positionX, y: to.positionY }));
    await changeMap(board, { editedBlocks: edits, links, placed }, EDIT);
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
      clearing.map(({ from }) => from),
    );
    for (const { from, to } of clearing) if (isHidden(from)) to.linkedBoardId = from.linkedBoardId;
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

function distinctIds(items: readonly BlockItem[]): string[] {
  const ids = items.map((item) => item.id);
  const repeated = ids.find((id, index) => ids.indexOf(id) !== index);
  if (repeated)
    throw new Refusal('invalid', `\`items\` names the block ${repeated} twice. Send one patch for each block.`);
  return ids;
}
