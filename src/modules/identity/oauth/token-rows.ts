import type { Db } from '../../../core/index.js';
import { hashSecret, newSecret } from '../keys/secrets.js';

const CODE_LIFETIME_MS = 5 * 60_000;
const REFRESH_GRACE = `interval '5 minutes'`;

export type TokenKind = 'code' | 'access' | 'refresh';

export interface CodeTerms {
  redirectUri: string;
  codeChallenge: string;
}

export interface TokenRow extends CodeTerms {
  keyId: string;
  clientId: string;
  expiresAt: string;
}

export async function saveToken(
  db: Db,
  keyId: string,
  { kind, token, expiresAt }: { kind: TokenKind; token: string; expiresAt: Date },
  terms?: CodeTerms,
): Promise<void> {
  await db.rows('INSERT INTO oauth_tokens VALUES ($1, $2, $3, $4, $5, $6)', [
    hashSecret(token),
    kind,
    keyId,
    expiresAt,
    terms?.redirectUri,
    terms?.codeChallenge,
  ]);
}

export async function issueCode(db: Db, keyId: string, terms: CodeTerms): Promise<string> {
  const token = newSecret('');
  await saveToken(db, keyId, { kind: 'code', token, expiresAt: new Date(Date.now() + CODE_LIFETIME_MS) }, terms);
  return token;
}

/** A token of a connection that has not been revoked, used or not. */
export function findToken(db: Db, kinds: TokenKind[], token: string): Promise<TokenRow | undefined> {
  return db.first(
    `SELECT key_id, client_id, expires_at, redirect_uri, code_challenge FROM oauth_tokens t JOIN keys k ON k.id = key_id
     WHERE t.id = $1 AND t.kind = ANY($2) AND k.revoked_at IS NULL`,
    [hashSecret(token), kinds],
  );
}

/** Says whether this is the code's first use. */
export async function spendCode(db: Db, code: string): Promise<boolean> {
  const spend = 'UPDATE oauth_tokens SET retires_at = now() WHERE id = $1 AND retires_at IS NULL RETURNING id';
  return (await db.first(spend, [hashSecret(code)])) !== undefined;
}

/**
 * Says whether the token may still be used. Honest clients refresh twice at once and retry lost replies, so a used token
 * lasts a little longer. All its siblings retire with it, or two holders could each keep a line of tokens going.
 */
export async function spendRefreshToken(db: Db, token: string, keyId: string): Promise<boolean> {
  await db.lock(`refresh ${keyId}`);
  const { isUsable } = await db.one<{ isUsable: boolean }>(
    `WITH spent AS (SELECT retires_at FROM oauth_tokens WHERE id = $1), retiring AS (
       UPDATE oauth_tokens SET retires_at = now() + ${REFRESH_GRACE}
       WHERE key_id = $2 AND kind = 'refresh' AND retires_at IS NULL AND (TABLE spent) IS NULL
     )
     SELECT coalesce((TABLE spent) > now(), true) AS is_usable`,
    [hashSecret(token), keyId],
  );
  return isUsable;
}

export async function endConnection(db: Db, keyId: string): Promise<void> {
  await db.rows('UPDATE keys SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1', [keyId]);
}
