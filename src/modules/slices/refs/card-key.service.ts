import { Injectable } from '@nestjs/common';
import { Extends, type Context, type Db } from '../../../core/index.js';
import { WorkspaceSeeder } from '../../identity/index.js';
import type { CardKey } from './card-key.dto.js';
import { CardKeyEntity, CardNumberEntity } from './card-key.entity.js';
import { firstCardKey } from './refs.js';

@Injectable()
@Extends(WorkspaceSeeder)
export class CardKeyService implements WorkspaceSeeder {
  async seed(db: Db, { id: workspaceId, slug }: { id: string; slug: string }): Promise<void> {
    await db.table(CardKeyEntity).insert({ workspaceId, key: firstCardKey(slug) });
    await db.table(CardNumberEntity).insert({ workspaceId });
  }

  get({ db, actor }: Context): Promise<CardKey> {
    return db.one('SELECT key, former_keys FROM card_keys WHERE workspace_id = $1', [actor.workspace.id]);
  }

  async set(context: Context, key: string): Promise<CardKey> {
    const { id } = context.actor.workspace;
    const changed = await context.db.first<CardKey>(
      `UPDATE card_keys SET key = $2, former_keys = array_remove(former_keys, $2) || key
       WHERE workspace_id = $1 AND key <> $2 RETURNING key, former_keys`,
      [id, key],
    );
    if (!changed) return this.get(context);
    context.emitUntyped({ type: 'card_key.changed', subject: `workspace:${id}`, data: { key } });
    return changed;
  }
}
