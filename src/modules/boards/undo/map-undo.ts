import { Injectable } from '@nestjs/common';
import { groupBy, reasonToRefuse, Refusal, type Context, type Permission } from '../../../core/index.js';
import { collideOn, differences, idsOfKind, type Entry, type Plan, type Step } from '../../history/index.js';
import { blocksOn, sizeOf } from '../blocks/block-rows.js';
import { BlockEntity, BlockFrameEntity } from '../blocks/block.entity.js';
import { EdgeEntity } from '../edges/edge.entity.js';
import { BoardAccess } from '../maps/board-access.js';
import { BoardEntity } from '../maps/board.entity.js';
import { createBoard, deleteBoard } from '../maps/boards.operations.js';
import { boardEvent, type OpenBoard } from '../maps/open-board.js';
import { SHARE } from '../permissions.js';
import { Arranger } from '../structure/arranger.js';
import { writeMapRows } from './map-rows.js';
import { requireSoundFiling, requireSoundTree } from './map-rules.js';

const TABLES = [BoardEntity, BlockEntity, BlockFrameEntity, EdgeEntity];

@Injectable()
export class MapUndo {
  constructor(
    private readonly access: BoardAccess,
    private readonly arranger: Arranger,
  ) {}

  /** History has checked that the actor sees each map, so one that is missing here is a deleted map of their own. */
  async lockForUndo(context: Context, entries: readonly Entry[]): Promise<void> {
    const { db, actor } = context;
    const byMap = groupBy(entries.filter(isDirect), mapOf);
    if (entries.some(isOfMapItself)) await db.lock(`maps:${actor.workspace.id}:${actor.userId}`);
    const existing = (await this.access.visible(context, [...byMap.keys()])).map((board) => board.id);
    for (const id of existing) {
      await this.access.write(context, { by: 'map', id }, byMap.get(id)!.some(isOfMapItself) ? 'owner' : 'editor');
    }
    const lost = [...byMap].filter(([id, own]) => !existing.includes(id) && !own.some(deletesMap));
    collideOn(
      lost.map(([id]) => `board:${id}`),
      'was deleted since',
    );
  }

  async revert(context: Context, plan: Plan): Promise<void> {
    const maps = plan.steps(BoardEntity);
    for (const step of maps) requirePermitted(context, step);
    await writeMapRows(context, plan);
    const growth = maps.reduce((sum, { from, to }) => sum + Number(!from) - Number(!to), 0);
    if (maps.length > 0) await requireSoundFiling(context, { grew: growth > 0 });

    const steps = TABLES.flatMap((entity) => plan.steps<object>(entity));
    const direct = steps.filter(({ entries }) => entries.some(isDirect));
    const byMap = groupBy(direct, ({ entries }) => mapOf(entries[0]!));
    for (const { id } of await this.access.visible(context, [...byMap.keys()])) {
      const map = maps.find(({ row }) => row.id === id);
      await this.settle(await this.access.write(context, { by: 'map', id }), map, byMap.get(id)!);
    }
    for (const { to, row } of maps)
      if (!to) context.emitUntyped(boardEvent(row, 'board.deleted', { ownerId: row.ownerId }));
  }

  private async settle(board: OpenBoard, map: Step<BoardEntity> | undefined, steps: Step<object>[]): Promise<void> {
    const entries = steps.map((step) => step.entries[0]!);
    const blockIds = idsOfKind(
      'block',
      entries.flatMap((entry) => entry.items),
    );
    const edited = steps.filter(({ to, entries: [entry] }) => to && entry!.table === 'blocks');
    const resized = await this.remeasure(
      board,
      edited.map(({ entries: [entry] }) => entry!.key.id as string),
    );
    const fields = map?.from && map.to ? differences({ ...map.from }, { ...map.to }) : [];
    const reshaped = resized || fields.includes('shape') || fields.includes('keepsArranged') || steps.some(reshapes);
    if (reshaped) await requireSoundTree(board);
    if (reshaped) await this.arranger.settle(board);

    if (map && !map.from) board.announce('board.created');
    if (fields.length > 0) board.announce('board.updated', { fields });
    await board.changed('board.reverted', { blockIds });
  }

  /** A block's size follows from its text, outside history. Says whether any changed. */
  private async remeasure(board: OpenBoard, ids: string[]): Promise<boolean> {
    const frames = (await blocksOn(board, ids)).flatMap((block) => {
      const size = sizeOf(block);
      const fits = size.width === block.width && size.height === block.height;
      return fits ? [] : [{ id: block.id, x: block.positionX, y: block.positionY, ...size }];
    });
    await board.context.unrecorded(() => this.arranger.saveFrames(board, frames));
    return frames.length > 0;
  }
}

const isDirect = (entry: Entry): boolean => !entry.incidental;
const isOfMapItself = (entry: Entry): boolean => entry.table === 'boards';
const deletesMap = (entry: Entry): boolean => isOfMapItself(entry) && !entry.after;
const mapOf = (entry: Entry): string => idsOfKind('board', entry.scopes)[0]!;

/** An edit of words or looks leaves the layout alone, and with it any position that was set by hand. */
function reshapes({ from, to }: Step<object>): boolean {
  if (!from || !to) return true;
  return differences({ ...from }, { ...to }).some((column) => ['rank', 'kind', 'source'].includes(column));
}

function requirePermitted({ actor }: Context, { from, to }: Step<BoardEntity>): void {
  const needed: (Permission | false | null)[] = [
    !from && createBoard.permission,
    !to && deleteBoard.permission,
    from && to && differences({ ...from }, { ...to }).includes('workspaceRole') && SHARE,
  ];
  const reason = needed.map((permission) => permission && reasonToRefuse(actor, permission, true)).find(Boolean);
  if (reason) throw new Refusal('forbidden', `That undo would add, delete or share a whole map. ${reason}`);
}
