import { randomUUID } from 'node:crypto';
import type { Db } from '../../../core/index.js';
import type { Key } from './keys.dto.js';
import { hashSecret } from './secrets.js';

/** Everything but the hash. */
export const KEY_COLUMNS = `id, name, kind, user_id, bound, read_only, toolsets, board_id, branch_id, created_by,
                            created_at, last_used_at, revoked_at, client_id`;

export interface KeyDraft
  extends
    Pick<Key, 'name' | 'kind' | 'userId' | 'bound' | 'createdBy'>,
    Partial<Pick<Key, 'readOnly' | 'toolsets' | 'boardId' | 'branchId'>> {
  workspaceId: string;
  secret: string;
}

export function insertKey(db: Db, draft: KeyDraft): Promise<Key> {
  const { name, kind, userId, workspaceId, bound, createdBy, readOnly = false, toolsets, boardId, branchId } = draft;
  const identity = [randomUUID(), hashSecret(draft.secret), name, kind, userId, workspaceId, createdBy];
  return db.one(
    `INSERT INTO keys (id, secret_hash, name, kind, user_id, workspace_id, created_by,
                       bound, read_only, toolsets, board_id, branch_id)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12) RETURNING ${KEY_COLUMNS}`,
    [...identity, bound, readOnly, toolsets, boardId, branchId],
  );
}
