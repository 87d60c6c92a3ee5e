/** The usual constant: large enough that one list's first place does not outweigh agreement between the lists. */
const SMOOTHING = 60;

/** Reciprocal rank fusion, which needs no common scale for the rankings' scores. A tie goes to the earlier ranking. */
export function fuse(rankings: readonly (readonly number[])[]): number[] {
  const scores = new Map<number, number>();
  for (const ranking of rankings) {
    ranking.forEach((document, rank) => scores.set(document, (scores.get(document) ?? 0) + 1 / (SMOOTHING + rank + 1)));
  }
  return [...scores].toSorted(([, a], [, b]) => b - a).map(([document]) => document);
}
