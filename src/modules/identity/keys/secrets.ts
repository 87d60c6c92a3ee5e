import { createHash, randomBytes } from 'node:crypto';

export function newSecret(): string {
  return `tl_${randomBytes(32).toString('base64url')}`;
}

/** A fast hash is enough: a secret is long and random, unlike a password. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
