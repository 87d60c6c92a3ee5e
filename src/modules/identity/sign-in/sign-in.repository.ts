import { columnsOf, type Db, type RowOf } from '../../../core/index.js';
import { Invitee } from './sign-in.dto.js';
import { InvitationEntity } from './sign-in.entity.js';

const INVITED = {
  ...columnsOf(InvitationEntity, 'workspaceId', 'userId', 'bound'),
  ...columnsOf(Invitee),
  salt: String,
};
const OPENED_WORKSPACE = { id: String, slug: String, bound: Boolean };

export type Grant = Pick<InvitationEntity, 'workspaceId' | 'userId' | 'bound'>;
export type Invited = RowOf<typeof INVITED>;

/** Replaces the member's earlier invitation, and returns when the new one expires. */
export function saveInvitation(db: Db, { workspaceId, userId, bound }: Grant, tokenHash: string): Promise<string> {
  return db.value(
    String,
    `INSERT INTO invitations VALUES ($1, $2, $3, $4, now() + interval '7 days') ON CONFLICT (workspace_id, user_id)
     DO UPDATE SET token_hash = $3, bound = $4, expires_at = excluded.expires_at RETURNING expires_at`,
    [workspaceId, userId, tokenHash, bound],
  );
}

export function findInvited(db: Db, tokenHash: string, lock: boolean): Promise<Invited | undefined> {
  return db.first(
    INVITED,
    `SELECT i.workspace_id, i.user_id, i.bound, u.email, u.salt, m.name, w.name AS workspace,
            u.is_operator AND NOT i.bound AS chooses_email
     FROM invitations i JOIN members m USING (workspace_id, user_id) JOIN users u ON u.id = i.user_id
     JOIN workspaces w ON w.id = i.workspace_id WHERE token_hash = $1 AND expires_at > now() ${lock ? 'FOR UPDATE OF i' : ''}`,
    [tokenHash],
  );
}

/** Returns the workspaces that a password opens, starting with `firstId`. The lock keeps it from being replaced meanwhile. */
export function workspacesOpenedBy(
  db: Db,
  userId: string | undefined,
  hash: string,
  firstId?: string,
): Promise<RowOf<typeof OPENED_WORKSPACE>[]> {
  return db.rows(
    OPENED_WORKSPACE,
    `SELECT w.id, w.slug, p.workspace_id IS NOT NULL AS bound
     FROM passwords p JOIN members m ON m.user_id = p.user_id AND m.workspace_id = coalesce(p.workspace_id, m.workspace_id)
     JOIN workspaces w ON w.id = m.workspace_id
     WHERE p.user_id = $1 AND p.hash = $2 ORDER BY w.id IS DISTINCT FROM $3, m.created_at FOR SHARE OF p`,
    [userId, hash, firstId],
  );
}
