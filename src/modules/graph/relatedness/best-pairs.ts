/** Two blocks, by their places in a `Network`. */
export interface Pair {
  a: number;
  b: number;
  score: number;
}

/** Keeps the few best of the pairs that it is offered, each once. Of equals, the first stays ahead. */
export class BestPairs {
  pairs: Pair[] = [];

  constructor(private readonly limit: number) {}

  wouldTake(score: number): boolean {
    return this.pairs.length < this.limit || score > this.pairs.at(-1)!.score;
  }

  offer(a: number, b: number, score: number): void {
    if (!this.wouldTake(score)) return;
    if (this.pairs.some((pair) => (pair.a === a && pair.b === b) || (pair.a === b && pair.b === a))) return;
    this.pairs = [...this.pairs, { a, b, score }]
      .toSorted((one, other) => other.score - one.score)
      .slice(0, this.limit);
  }
}
