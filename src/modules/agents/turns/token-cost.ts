const CHARACTERS_PER_TOKEN = 4;
/** More than any model reads in one step, and small enough that a turn's total fits its column. */
const MOST_TOKENS = 10_000_000;

/** What the provider reported, or else an estimate from the text, so that a silent provider is no way round the quota. */
export function tokensOf(reported: number | undefined, content: unknown): number {
  if (reported !== undefined && reported > 0 && reported <= MOST_TOKENS) return Math.ceil(reported);
  return Math.ceil(JSON.stringify(content).length / CHARACTERS_PER_TOKEN);
}
