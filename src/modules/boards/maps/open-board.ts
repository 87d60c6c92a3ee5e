import { prepared, reachOf, Refusal, type Context, type UntypedEvent } from '../../../core/index.js';
import type { BoardEntity } from './board.entity.js';
import type { Board, BoardRole } from './boards.dto.js';

export type VisibleBoard = BoardEntity & { role: BoardRole };

export function toBoard({ actor }: Context, { seq: _seq, workspaceId: _workspace, ...board }: VisibleBoard): Board {
  // Pins and nesting are how the owner files their maps; a parent's id would also name a map that may be hidden.
  const seesFiling = board.role === 'owner' && !['map', 'branch'].includes(reachOf(actor.key));
  return {
    ...board,
    parentBoardId: seesFiling ? board.parentBoardId : null,
    pinned: board.pinned && board.role === 'owner',
  };
}

export function noSuch(noun: 'map' | 'block' | 'link', argument: string, id: string): Refusal {
  const source = noun === 'map' ? 'the list of maps' : 'a fresh read of the map';
  return new Refusal(
    'not_found',
    `\`${argument}\` ${id} is not a ${noun} that you can reach. Take the id from ${source}.`,
  );
}

export function boardEvent({ id, name }: Pick<Board, 'id' | 'name'>, type: string, data: object): UntypedEvent {
  return { type, subject: `board:${id}`, data: { boardId: id, name, ...data } };
}

/** A map that the actor has been let into, and how much of it. Opened for writing, it is locked. */
export class OpenBoard {
  constructor(
    readonly context: Context,
    readonly row: VisibleBoard,
    /** For a seated key, the blocks of its branch; null where the whole map is in reach. */
    private readonly branch: ReadonlySet<string> | null,
  ) {}

  get id(): string {
    return this.row.id;
  }

  /** The top block of a seated key's branch. */
  get seat(): string | null {
    return this.context.actor.key.branchId;
  }

  reaches(blockId: string): boolean {
    return this.branch?.has(blockId) ?? true;
  }

  /** Refuses a seated key something that would show outside its branch. */
  forbidWhenSeated(consequence: string): void {
    if (this.seat) throw new Refusal('forbidden', `This key works inside one branch, and ${consequence}`);
  }

  /** Ends a write: moves the map's version on and announces what happened. */
  async changed(type: string, data: Record<string, unknown> = {}): Promise<void> {
    const stamp = await this.context.db.one<Pick<BoardEntity, 'version' | 'updatedAt'>>(
      prepared(
        'UPDATE boards SET version = version + 1, updated_at = now() WHERE id = $1 RETURNING version, updated_at',
      ),
      [this.id],
    );
    Object.assign(this.row, stamp);
    this.announce(type, data);
  }

  announce(type: string, data: Record<string, unknown> = {}): void {
    this.context.emitUntyped(boardEvent(this.row, type, data));
  }
}
