import { hash } from 'node:crypto';

/** Returns 48 bits, which a JavaScript number and a bigint column both hold exactly. */
export function shortDigest(text: string): number {
  return hash('sha1', text, 'buffer').readIntBE(0, 6);
}

export function digestOf({ title, text }: { title: string; text: string }): string {
  return hash('sha1', `${title}\n${text}`, 'base64url');
}
