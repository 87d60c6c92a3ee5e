import { Injectable } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { BoardAccess } from '../maps/board-access.js';
import { noSuch } from '../maps/open-board.js';

interface Portal {
  linkedBoardId?: string | null;
}

/** To someone who cannot see the map that a portal leads to, it leads nowhere. */
@Injectable()
export class Portals {
  constructor(private readonly access: BoardAccess) {}

  /** Returns the blocks as the actor may read them. */
  async conceal<Block extends Portal>(context: Context, blocks: Block[]): Promise<Block[]> {
    const isHidden = await this.hiddenAmong(context, blocks);
    return blocks.map((block) => (isHidden(block) ? { ...block, linkedBoardId: null } : block));
  }

  /** A portal may lead only to a map that its maker can see. `path` is where it stands in the input. */
  async requireVisible(context: Context, portals: (Portal & { path: string })[]): Promise<void> {
    const hidden = portals.find(await this.hiddenAmong(context, portals));
    if (hidden) throw noSuch('map', `${hidden.path}.linkedBoardId`, hidden.linkedBoardId!);
  }

  /** Returns a test of whether one of these leads to a map that the actor cannot see. */
  async hiddenAmong(context: Context, portals: readonly Portal[]): Promise<(portal: Portal) => boolean> {
    const ids = portals.flatMap((portal) => portal.linkedBoardId ?? []);
    const boards = ids.length > 0 ? await this.access.visible(context, ids) : [];
    const visible = new Set(boards.map((board) => board.id));
    return ({ linkedBoardId }) => typeof linkedBoardId === 'string' && !visible.has(linkedBoardId);
  }
}
