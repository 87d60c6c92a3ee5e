import { scrypt, type ScryptOptions } from 'node:crypto';
import { promisify } from 'node:util';
import type { Db } from '../../../core/index.js';

/** This is one of OWASP's settings for scrypt. Stored hashes depend on it. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };

const derive = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

/** Keyboards compose accents in different ways, so the text is normalised first. */
export async function hashPassword(password: string, salt: string): Promise<string> {
  return (await derive(password.normalize('NFKC'), salt, 32, COST)).toString('base64url');
}

/** Replacing a person's password takes turns with signing in and with making keys, so that it misses none of them. */
export function lockPasswords(db: Db, userId: string): Promise<void> {
  return db.lock(`passwords:${userId}`);
}
