import { createHash, randomBytes } from 'node:crypto';

/** Distinguishes an OAuth access token, which works only on MCP, from a key. */
export const ACCESS_TOKEN_PREFIX = 'tl_oauth.';

export function newSecret(prefix = 'tl_'): string {
  return `${prefix}${randomBytes(32).toString('base64url')}`;
}

/** A fast hash is enough: a secret is long and random, unlike a password. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
