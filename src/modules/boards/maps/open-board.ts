import { reachOf, Refusal, type Context } from '../../../core/index.js';
import type { Board } from './boards.dto.js';
import { bumpBoardVersion, type VisibleBoard } from './boards.repository.js';

export function toBoard({ actor }: Context, row: VisibleBoard): Board {
  const { seq: _seq, workspaceId: _workspace, sharedSince: _shared, ownedSince: _owned, ...board } = row;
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

/** A map that the actor may see, and the part of it that they reach. A map that is open for writing is locked. */
export class OpenBoard {
  constructor(
    readonly context: Context,
    readonly row: VisibleBoard,
    /** These are the blocks of a seated key's branch, or null where the whole map is in reach. */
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

  async bumpVersion(): Promise<void> {
    Object.assign(this.row, await bumpBoardVersion(this.context.db, this.id));
  }
}
