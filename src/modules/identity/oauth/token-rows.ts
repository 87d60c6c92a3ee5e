import type { Db } from '../../../core/index.js';
import { hashSecret, newSecret } from '../keys/secrets.js';

const CODE_LIFETIME_MS = 5 * 60_000;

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

/** A second use means that two parties have the token, and there is no telling which is the client. So it ends the connection. */
export async function spendToken(db: Db, token: string, keyId: string): Promise<boolean> {
  const spent = await db.first('UPDATE oauth_tokens SET is_used = true WHERE id = $1 AND NOT is_used RETURNING id', [
    hashSecret(token),
  ]);
  if (!spent) await endConnection(db, keyId);
  return spent !== undefined;
}

export async function endConnection(db: Db, keyId: string): Promise<void> {
  await db.rows('UPDATE keys SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1', [keyId]);
}
