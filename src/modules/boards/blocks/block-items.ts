import { Injectable, type OnModuleInit } from '@nestjs/common';
import { isUUID } from 'class-validator';
import type { Context } from '../../../core/index.js';
import { Items, type KnownItem } from '../../items/index.js';
import { BoardAccess } from '../maps/board-access.js';
import { READ_ACROSS_MAPS } from '../permissions.js';

const PREFIX = /^block:/i;

/** A block is the item `block:UUID`. Links lead beyond a map, so a key that is narrowed to one sees none. */
@Injectable()
export class BlockItems implements OnModuleInit {
  constructor(
    private readonly items: Items,
    private readonly access: BoardAccess,
  ) {}

  onModuleInit(): void {
    this.items.register({
      kind: 'block',
      permission: READ_ACROSS_MAPS,
      recognises: (name) => isUUID(name.replace(PREFIX, ''), 'loose'),
      refOf: async (_context, name) => name.replace(PREFIX, '').toLowerCase(),
      describe: (context, ids) => this.describe(context, ids),
      requireEditor: (context, id) => this.access.write(context, { by: 'block', id }),
      eventAbout: ({ boardId, ref }) => ({ subject: `board:${boardId}`, data: { boardId, blockIds: [ref] } }),
    });
  }

  private async describe(context: Context, ids: string[]): Promise<KnownItem[]> {
    return context.db.rows(
      `SELECT 'block:' || id AS item, 'block' AS kind, title, board_id, id AS ref FROM blocks
       WHERE id = ANY($1) AND board_id = ANY($2)`,
      [ids, await this.access.visibleIds(context, { shared: true })],
    );
  }
}
