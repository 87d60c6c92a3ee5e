import { scrypt, type ScryptOptions } from 'node:crypto';
import { promisify } from 'node:util';

/** This is one of OWASP's settings for scrypt. Stored hashes depend on it. */
const COST = { N: 2 ** 15, r: 8, p: 3, maxmem: 2 ** 26 };

const derive = promisify<string, string, number, ScryptOptions, Buffer>(scrypt);

/** Keyboards compose accents in different ways, so the text is normalised first. */
export async function hashPassword(password: string, salt: string): Promise<string> {
  return (await derive(password.normalize('NFKC'), salt, 32, COST)).toString('base64url');
}
