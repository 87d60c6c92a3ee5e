import type { Context } from '../../core/index.js';
import { KEYS_VIEW } from '../identity/index.js';
import { WHOLE } from './cards/selections.repository.js';
import type { StoredSlice } from './cards/slices.dto.js';

export function findHeldBy({ db, actor }: Context, userId: string): Promise<number[]> {
  return db.values(
    Number,
    `SELECT DISTINCT s.id FROM slice_claims c JOIN slices s ON s.id = c.slice_id JOIN ${KEYS_VIEW} k ON k.id = c.key_id
     WHERE s.workspace_id = $1 AND k.user_id = $2 AND c.expires_at > statement_timestamp() ORDER BY s.id`,
    [actor.workspace.id, userId],
  );
}

export function lockOpenCardsOf({ db, actor }: Context, userId: string): Promise<StoredSlice[]> {
  return db.rows(
    WHOLE.type,
    `SELECT ${WHOLE.columns} FROM slices WHERE workspace_id = $1 AND assignee_id = $2 AND status = 'open' ORDER BY id FOR NO KEY UPDATE`,
    [actor.workspace.id, userId],
  );
}
