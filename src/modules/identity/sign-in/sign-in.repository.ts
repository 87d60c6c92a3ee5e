import { columnsOf, type Db, type RowOf } from '../../../core/index.js';
import { Invitee } from './sign-in.dto.js';
import { InvitationEntity } from './sign-in.entity.js';

const INVITED = {
  ...columnsOf(InvitationEntity, 'workspaceId', 'userId', 'bound'),
  ...columnsOf(Invitee),
  salt: String,
};
const SESSION_HOLDER = { userId: String, workspaceId: String, email: String, salt: String };
const OPENED_WORKSPACE = { id: String, slug: String, bound: Boolean };

/** Whether the member `m` has a password for that workspace alone. */
const HAS_OWN_PASSWORD =
  'EXISTS (SELECT FROM passwords own WHERE own.user_id = m.user_id AND own.workspace_id = m.workspace_id)';

export type Grant = Pick<InvitationEntity, 'workspaceId' | 'userId' | 'bound'>;
export type Invited = RowOf<typeof INVITED>;

/** Replaces the member's earlier invitation, and returns when the new one expires. */
export function saveInvitation(
  db: Db,
  { workspaceId, userId, bound }: Grant,
  tokenHash: string,
  issuedBy?: string,
): Promise<string> {
  return db.value(
    String,
    `INSERT INTO invitations VALUES ($1, $2, $3, $4, now() + interval '7 days', $5) ON CONFLICT (workspace_id, user_id)
     DO UPDATE SET token_hash = $3, bound = $4, issued_by = $5, expires_at = excluded.expires_at RETURNING expires_at`,
    [workspaceId, userId, tokenHash, bound, issuedBy],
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

/** Returns the workspaces that a password opens, starting with `firstId`. One that has its own takes no other. */
export function workspacesOpenedBy(
  db: Db,
  userId: string,
  hash: string,
  firstId?: string,
): Promise<RowOf<typeof OPENED_WORKSPACE>[]> {
  return db.rows(
    OPENED_WORKSPACE,
    `SELECT w.id, w.slug, p.workspace_id IS NOT NULL AS bound
     FROM passwords p JOIN members m ON m.user_id = p.user_id AND m.workspace_id = coalesce(p.workspace_id, m.workspace_id)
     JOIN workspaces w ON w.id = m.workspace_id
     WHERE p.user_id = $1 AND p.hash = $2 AND (p.workspace_id IS NOT NULL OR NOT ${HAS_OWN_PASSWORD})
     ORDER BY w.id IS DISTINCT FROM $3, m.created_at`,
    [userId, hash, firstId],
  );
}

export function findSessionHolder(db: Db, secretHash: string): Promise<RowOf<typeof SESSION_HOLDER> | undefined> {
  return db.first(
    SESSION_HOLDER,
    `SELECT k.user_id, k.workspace_id, u.email, u.salt FROM keys k JOIN users u ON u.id = k.user_id
     WHERE k.secret_hash = $1 AND k.session_until > now() AND k.revoked_at IS NULL`,
    [secretHash],
  );
}

/**
 * Moves the sessions of the person's general password out of a workspace that now has its own, into another that it
 * still opens. Otherwise the admin of one workspace could sign the person out of all.
 */
export async function moveSessionsOutOf(db: Db, userId: string, workspaceId: string): Promise<void> {
  await db.run(
    `UPDATE keys SET workspace_id = other.workspace_id
     FROM (SELECT workspace_id FROM members m WHERE user_id = $1 AND NOT ${HAS_OWN_PASSWORD} ORDER BY created_at LIMIT 1) other
     WHERE user_id = $1 AND keys.workspace_id = $2 AND session_until > now() AND NOT bound`,
    [userId, workspaceId],
  );
}

/** What a password that is replaced used to open. */
export interface Opened {
  workspaceIds: string[];
  /** It was the person's general password, and not only some workspaces' own. */
  wasGeneral: boolean;
}

/** Revokes the sessions of a password that is replaced, and unless told to keep them the keys that were made under it. */
export async function revokeUnderPassword(
  db: Db,
  userId: string,
  { workspaceIds, wasGeneral }: Opened,
  { keepKeys = false } = {},
): Promise<void> {
  await db.run(
    `UPDATE keys SET revoked_at = now()
     WHERE user_id = $1 AND under_password AND revoked_at IS NULL AND (session_until IS NOT NULL OR NOT $4)
       AND (workspace_id = ANY($2) OR also_reaches && $2 OR $3 AND NOT bound)`,
    [userId, workspaceIds, wasGeneral, keepKeys],
  );
}
