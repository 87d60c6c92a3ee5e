import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Context } from '../../../core/index.js';
import { WorkspacesService } from '../../identity/index.js';
import type { CardKey } from './card-key.dto.js';
import { firstCardKey } from './refs.js';

@Injectable()
export class CardKeyService implements OnModuleInit {
  constructor(private readonly workspaces: WorkspacesService) {}

  onModuleInit(): void {
    this.workspaces.furnishWith(async (db, { id, slug }) => {
      await db.rows('INSERT INTO card_keys (workspace_id, key) VALUES ($1, $2)', [id, firstCardKey(slug)]);
      await db.rows('INSERT INTO card_numbers (workspace_id) VALUES ($1)', [id]);
    });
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
    context.emit({ type: 'card_key.changed', subject: `workspace:${id}`, data: { key } });
    return changed;
  }
}
