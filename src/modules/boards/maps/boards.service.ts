import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  changedFields,
  count,
  cutPage,
  expectVersion,
  isEmpty,
  oneForEach,
  Refusal,
  resumeAfter,
} from '../../../core/index.js';
import type { Context, DomainEvent } from '../../../core/index.js';
import { MAX_BOARD_NESTING } from '../limits.js';
import { Arranger } from '../structure/arranger.js';
import { Hierarchy } from '../structure/hierarchy.js';
import { BoardAccess } from './board-access.js';
import { matchesSearch, nestBoards } from './board-list.js';
import { BoardEntity } from './board.entity.js';
import type {
  Board,
  BoardChange,
  BoardPage,
  CreateBoardInput,
  ListBoardsInput,
  UpdateBoardInput,
  VersionedBoardInput,
} from './boards.dto.js';
import { noSuch, toBoard } from './open-board.js';

@Injectable()
export class BoardsService {
  constructor(
    private readonly access: BoardAccess,
    private readonly arranger: Arranger,
  ) {}

  async list(context: Context, input: ListBoardsInput): Promise<BoardPage> {
    const visible = await this.access.visible(context);
    // A key made for one map lists it, whoever owns it.
    const withShared = input.shared || context.actor.key.boardId !== null;
    const top = nestBoards(
      visible.map((row) => toBoard(context, row)),
      (board) => (withShared || board.role === 'owner') && matchesSearch(board, input.search),
      input.flat,
    );
    const seqOf = new Map(visible.map((row) => [row.id, row.seq]));
    const positionOf = (board: Board): [number, number] => [board.pinned ? 0 : 1, seqOf.get(board.id)!];
    const [group, seq] = resumeAfter(input, [0, 0] as [number, number]);
    const later = top.filter((board) => (positionOf(board)[0] - group || positionOf(board)[1] - seq) > 0);
    const { rows, cursor } = cutPage(later, input, positionOf);
    return { boards: rows, cursor };
  }

  async get(context: Context, id: string): Promise<Board> {
    return toBoard(context, (await this.access.read(context, { by: 'map', id })).row);
  }

  /** The map of each id, or null where the actor may not see it. */
  async byIds(context: Context, ids: readonly (string | null)[]): Promise<(Board | null)[]> {
    const rows = await this.access.visible(
      context,
      ids.filter((id) => id !== null),
    );
    return oneForEach(
      ids,
      rows.map((row) => toBoard(context, row)),
      (board) => board.id,
    );
  }

  async describeChange(context: Context, { type, data }: DomainEvent): Promise<BoardChange> {
    return {
      type,
      blockIds: (data.blockIds as string[]) ?? [],
      board: await this.get(context, data.boardId as string),
    };
  }

  async create(context: Context, input: CreateBoardInput): Promise<Board> {
    const { workspace, userId } = context.actor;
    const owned = await this.lockOwnMaps(context);
    if (workspace.maxMapsPerPerson !== null && owned.size >= workspace.maxMapsPerPerson) {
      const quota = count(workspace.maxMapsPerPerson, 'map');
      throw new Refusal(
        'refused',
        `Each person may own ${quota} in this workspace. Delete one, or ask an admin to raise the quota.`,
      );
    }
    if (input.parentBoardId) requireRoomUnder(owned, input.parentBoardId, 1);
    const id = randomUUID();
    await context.db.orm.insert(BoardEntity, { ...input, id, workspaceId: workspace.id, ownerId: userId });
    const board = await this.access.read(context, { by: 'map', id });
    board.announce('board.created');
    return toBoard(context, board.row);
  }

  async update(context: Context, { id, version, ...patch }: UpdateBoardInput): Promise<Board> {
    const owned = patch.parentBoardId === undefined ? undefined : await this.lockOwnMaps(context);
    const board = await this.access.write(context, { by: 'map', id }, 'owner');
    expectVersion('The map', board.row.version, version);
    if (owned) requireMovable(context, owned, id, patch.parentBoardId ?? null);
    const changes = changedFields<BoardEntity>(board.row, patch);
    if (isEmpty(changes))
      throw new Refusal('refused', 'That changes nothing. Send a new `name`, `metaDescription` or other field.');

    await context.db.orm.update(BoardEntity, { id }, changes);
    Object.assign(board.row, changes);
    if (changes.shape || changes.keepsArranged) await this.arranger.settle(board);
    await board.changed('board.updated', { fields: Object.keys(changes) });
    return toBoard(context, board.row);
  }

  /** Its sub-maps are not lost with it: they move up a level. */
  async delete(context: Context, { id, version }: VersionedBoardInput): Promise<Board> {
    await this.lockOwnMaps(context);
    const board = await this.access.write(context, { by: 'map', id }, 'owner');
    expectVersion('The map', board.row.version, version);
    await context.db.rows('UPDATE boards SET parent_board_id = $2, version = version + 1 WHERE parent_board_id = $1', [
      id,
      board.row.parentBoardId,
    ]);
    await context.db.orm.delete(BoardEntity, { id });
    board.announce('board.deleted', { ownerId: board.row.ownerId });
    return toBoard(context, board.row);
  }

  /** Maps nest only under their owner's, so one lock for each person guards the quota and the nesting. Take it first. */
  private async lockOwnMaps({ db, actor }: Context): Promise<Hierarchy> {
    await db.lock(`maps:${actor.workspace.id}:${actor.userId}`);
    return new Hierarchy(
      await db.rows('SELECT id, parent_board_id AS parent_id FROM boards WHERE workspace_id = $1 AND owner_id = $2', [
        actor.workspace.id,
        actor.userId,
      ]),
    );
  }
}

function requireMovable({ actor }: Context, owned: Hierarchy, id: string, parentId: string | null): void {
  if (actor.key.boardId) throw new Refusal('forbidden', 'A key narrowed to one map cannot move it among the others.');
  if (parentId === null) return;
  if (owned.isWithin(parentId, id)) {
    throw new Refusal('refused', '`parentBoardId` is this map or one inside it. Choose a map outside it.');
  }
  requireRoomUnder(owned, parentId, owned.levelsOf(id));
}

function requireRoomUnder(owned: Hierarchy, parentId: string, levels: number): void {
  if (!owned.has(parentId)) throw noSuch('map', 'parentBoardId', parentId);
  if (owned.pathTo(parentId).length + levels <= MAX_BOARD_NESTING) return;
  throw new Refusal(
    'refused',
    `Maps nest ${MAX_BOARD_NESTING} deep at most. Choose a \`parentBoardId\` nearer the top.`,
  );
}
