import { createHash, randomInt } from 'node:crypto';

/** It leaves out the letters and digits that are mistaken for each other. */
const ALPHABET = '23456789ABCDEFGHJKMNPQRSTUVWXYZ';
const LENGTH = 12;
const SENT_CODE = new RegExp(`^(?:/start\\s+)?([${ALPHABET}]{${LENGTH}})$`, 'i');

export const CODE_MINUTES = 15;
/** Guesses are counted for each account, so that one stranger cannot use up the owner's tries. */
export const GUESSES_PER_ACCOUNT = 5;
export const GUESSES_PER_CODE = 100;

export function newCode(): string {
  return Array.from({ length: LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
}

/** Returns the code that a message consists of, alone or after /start, which is what a t.me link sends. */
export function codeIn(message: string): string | undefined {
  return SENT_CODE.exec(message.trim())?.[1]?.toUpperCase();
}

export function hashCode(code: string): string {
  return createHash('sha256').update(code).digest('hex');
}
