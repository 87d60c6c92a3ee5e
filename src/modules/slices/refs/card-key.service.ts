import { Injectable } from '@nestjs/common';
import { Extends, type Context, type Db } from '../../../core/index.js';
import { WorkspaceSeeder } from '../../identity/index.js';
import type { CardKey } from './card-key.dto.js';
import { CardKeyEntity, CardNumberEntity } from './card-key.entity.js';
import { replaceCardKey } from './card-key.repository.js';
import { firstCardKey } from './refs.js';

@Injectable()
@Extends(WorkspaceSeeder)
export class CardKeyService implements WorkspaceSeeder {
  async seed(db: Db, { id: workspaceId, slug }: { id: string; slug: string }): Promise<void> {
    await db.table(CardKeyEntity).insert({ workspaceId, key: firstCardKey(slug) });
    await db.table(CardNumberEntity).insert({ workspaceId });
  }

  async get({ db, actor }: Context): Promise<CardKey> {
    const { key, formerKeys } = await db.table(CardKeyEntity).findOneByOrFail({ workspaceId: actor.workspace.id });
    return { key, formerKeys };
  }

  async set(context: Context, key: string): Promise<CardKey> {
    const changed = await replaceCardKey(context, key);
    if (!changed) return this.get(context);
    context.emit({ type: 'card_key.changed', subject: `workspace:${context.actor.workspace.id}`, data: { key } });
    return changed;
  }
}
