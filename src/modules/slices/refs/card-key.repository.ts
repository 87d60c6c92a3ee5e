import type { Context } from '../../../core/index.js';
import { CardKey } from './card-key.dto.js';

/** Keeps the old key among the former ones. Returns undefined if the workspace has this key already. */
export function replaceCardKey({ db, actor }: Context, key: string): Promise<CardKey | undefined> {
  return db.first(
    CardKey,
    `UPDATE card_keys SET key = $2, former_keys = array_remove(former_keys, $2) || key
     WHERE workspace_id = $1 AND key <> $2 RETURNING key, former_keys`,
    [actor.workspace.id, key],
  );
}
