import { Injectable } from '@nestjs/common';
import { isUUID } from 'class-validator';
import { Extends, type Context } from '../../../core/index.js';
import { ItemSource, type ItemEvent, type KnownItem } from '../../items/index.js';
import { BoardAccess } from '../maps/board-access.js';
import { READ_ACROSS_MAPS } from '../permissions.js';
import { blocksAsItems } from './blocks.repository.js';

const PREFIX = /^block:/i;

/** A block is the item `block:UUID`. Links lead beyond a map, so a key that is narrowed to one sees none. */
@Injectable()
@Extends(ItemSource)
export class BlockItems implements ItemSource {
  readonly kind = 'block';
  readonly permission = READ_ACROSS_MAPS;

  constructor(private readonly access: BoardAccess) {}

  recognises(name: string): boolean {
    return isUUID(name.replace(PREFIX, ''), 'loose');
  }

  async refOf(_context: Context, name: string): Promise<string> {
    return name.replace(PREFIX, '').toLowerCase();
  }

  requireEditor(context: Context, id: string): Promise<unknown> {
    return this.access.write(context, { by: 'block', id });
  }

  eventAbout({ boardId, ref }: KnownItem): ItemEvent {
    return { subject: `board:${boardId}`, data: { boardId, blockIds: [ref] } };
  }

  async describe(context: Context, ids: string[]): Promise<KnownItem[]> {
    return blocksAsItems(context.db, ids, await this.access.visibleIds(context, { shared: true }));
  }
}
