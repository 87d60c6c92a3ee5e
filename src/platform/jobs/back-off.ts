export const MAX_ATTEMPTS = 10;

const FIRST_SECONDS = 5;
const GROWTH = 4;
const LONGEST_SECONDS = 6 * 60 * 60;
/** Keeps jobs that failed together from all coming back together. */
const SPREAD = 0.2;

export function secondsBeforeRetry(failedAttempts: number, chance = Math.random()): number {
  return Math.min(FIRST_SECONDS * GROWTH ** (failedAttempts - 1), LONGEST_SECONDS) * (1 + SPREAD * chance);
}
