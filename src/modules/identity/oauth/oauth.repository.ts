import { columnsOf, type Db, type RowOf } from '../../../core/index.js';
import type { Pruner } from '../../../platform/index.js';
import { hashSecret } from '../keys/secrets.js';
import { OAuthClientEntity, OAuthRequestEntity, OAuthTokenEntity } from './oauth.entity.js';

const DOCUMENT_KEPT_FOR = `interval '10 minutes'`;
const REFRESH_GRACE = `interval '5 minutes'`;

const PENDING_REQUEST = { ...columnsOf(OAuthRequestEntity), clientName: String };
const TOKEN = {
  ...columnsOf(OAuthTokenEntity, 'keyId', 'expiresAt', 'redirectUri', 'codeChallenge'),
  clientId: String,
};

export type PendingRequest = RowOf<typeof PENDING_REQUEST>;
export type FoundToken = RowOf<typeof TOKEN>;

/** Has the pruner delete what has expired, and revoke each connection that has no token left. */
export function schedulePruning(pruner: Pruner): void {
  const isUnused = 'NOT EXISTS (SELECT FROM keys WHERE client_id = oauth_clients.id)';
  pruner.deleteFrom('oauth_clients', `saved_at < now() - interval '30 days' AND ${isUnused}`);
  pruner.deleteFrom('oauth_requests', 'expires_at < now()');
  pruner.deleteFrom('oauth_tokens', 'expires_at < now()');
  pruner.repeat(
    `UPDATE keys SET revoked_at = now() WHERE client_id IS NOT NULL AND revoked_at IS NULL
     AND NOT EXISTS (SELECT FROM oauth_tokens WHERE key_id = keys.id) RETURNING 1`,
  );
}

/** The copy of a metadata document is found only while it is fresh. */
export function findClient(db: Db, id: string, isDocument: boolean): Promise<OAuthClientEntity | undefined> {
  const sql = `SELECT * FROM oauth_clients WHERE id = $1 AND (NOT $2 OR saved_at > now() - ${DOCUMENT_KEPT_FOR})`;
  return db.first(OAuthClientEntity, sql, [id, isDocument]);
}

export function saveClient(db: Db, client: Omit<OAuthClientEntity, 'savedAt'>): Promise<OAuthClientEntity> {
  return db.one(
    OAuthClientEntity,
    `INSERT INTO oauth_clients VALUES ($1, left($2, 100), $3, $4)
     ON CONFLICT (id) DO UPDATE SET name = excluded.name, redirect_uris = $3, saved_at = now() RETURNING *`,
    [client.id, client.name, client.redirectUris, client.secretHash],
  );
}

export function findPendingRequest(db: Db, id: string, lock: boolean): Promise<PendingRequest | undefined> {
  return db.first(
    PENDING_REQUEST,
    `SELECT r.*, c.name AS client_name FROM oauth_requests r JOIN oauth_clients c ON c.id = r.client_id
     WHERE r.id = $1 AND expires_at > now() ${lock ? 'FOR UPDATE OF r' : ''}`,
    [id],
  );
}

/** Finds a token, used or not, of a connection that has not been revoked. */
export function findToken(db: Db, kinds: OAuthTokenEntity['kind'][], token: string): Promise<FoundToken | undefined> {
  return db.first(
    TOKEN,
    `SELECT key_id, client_id, expires_at, redirect_uri, code_challenge FROM oauth_tokens t JOIN keys k ON k.id = key_id
     WHERE t.id = $1 AND t.kind = ANY($2) AND k.revoked_at IS NULL`,
    [hashSecret(token), kinds],
  );
}

/**
 * Returns whether the token may still be used. Honest clients refresh twice at once and retry lost replies, so a used token
 * lasts a little longer. All its siblings retire with it, or two holders could each keep a line of tokens going.
 */
export async function spendRefreshToken(db: Db, token: string, keyId: string): Promise<boolean> {
  await db.lock(`refresh ${keyId}`);
  return db.value(
    Boolean,
    `WITH spent AS (SELECT retires_at FROM oauth_tokens WHERE id = $1), retiring AS (
       UPDATE oauth_tokens SET retires_at = now() + ${REFRESH_GRACE}
       WHERE key_id = $2 AND kind = 'refresh' AND retires_at IS NULL AND (TABLE spent) IS NULL
     )
     SELECT coalesce((TABLE spent) > now(), true)`,
    [hashSecret(token), keyId],
  );
}
