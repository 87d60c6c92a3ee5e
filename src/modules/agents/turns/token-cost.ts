const CHARACTERS_PER_TOKEN = 4;
/** This is more than any model reads in one step, and small enough that a turn's total fits its column. */
const MOST_TOKENS = 10_000_000;

/** Returns the provider's count, or else an estimate, so that a provider that reports none cannot evade the quota. */
export function tokensOf(reported: number | undefined, content: unknown): number {
  if (reported !== undefined && reported > 0 && reported <= MOST_TOKENS) return Math.ceil(reported);
  return Math.ceil(JSON.stringify(content).length / CHARACTERS_PER_TOKEN);
}
