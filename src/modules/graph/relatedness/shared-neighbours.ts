import type { Network } from '../network.js';
import { BestPairs, type Pair } from './best-pairs.js';

const LEAST_SHARED = 2;
/** Walking through a block costs the square of its links, so one with more than this is only asked about. */
const HUB_DEGREE = 400;
/** How many of a hub's neighbours are still tried, the best linked first, for pairs that share nothing but hubs. */
const HUB_SAMPLE = 32;

/**
 * Returns the unlinked pairs that share the most neighbours, and among those the ones with the highest Adamic-Adar index, to
 * which a neighbour adds 1 / ln(its links). Scores are exact. With `only`, so is the choice of pairs.
 */
export function bySharedNeighbours(network: Network, limit: number, only?: number): Pair[] {
  const best = new BestPairs(limit);
  const walk = new TwoStepWalk(network, only === undefined ? HUB_DEGREE : Infinity);
  for (const start of only === undefined ? network.blocks.keys() : [only]) walk.offerPartnersOf(start, best);
  return best.pairs;
}

/** The whole part is the count of shared neighbours, and the fraction grows with their Adamic-Adar index. */
export function scoreOf(shared: number, adamicAdar: number): number {
  return shared + adamicAdar / (adamicAdar + 1);
}

class TwoStepWalk {
  private readonly weights: number[];
  /** Where a walk may go on to from each block. */
  private readonly onward: number[][];
  private readonly scores: Float64Array;
  private readonly shared: Int32Array;
  /** The start of the walk that last came to each block, which spares clearing the tallies between walks. */
  private readonly reachedFrom: Int32Array;

  constructor(
    private readonly network: Network,
    private readonly hubDegree: number,
  ) {
    const { neighbours } = network;
    this.weights = neighbours.map(({ size }) => 1 / Math.log(Math.max(size, 2)));
    this.onward = neighbours.map((around, place) => {
      const able = [...around].filter((next) => network.degreeAt(next) >= LEAST_SHARED);
      if (!this.isHub(place)) return able;
      return able.toSorted((a, b) => network.degreeAt(b) - network.degreeAt(a)).slice(0, HUB_SAMPLE);
    });
    this.scores = new Float64Array(neighbours.length);
    this.shared = new Int32Array(neighbours.length);
    this.reachedFrom = new Int32Array(neighbours.length).fill(-1);
  }

  offerPartnersOf(start: number, best: BestPairs): void {
    const { network } = this;
    if (network.degreeAt(start) < LEAST_SHARED) return;
    const hubs = [...network.neighbours[start]!].filter((place) => this.isHub(place));
    const mostFromHubs = this.weightOf(hubs);
    for (const end of this.tallyFrom(start)) {
      const [shared, weight] = [this.shared[end]!, this.scores[end]!];
      const atBest = scoreOf(shared + hubs.length, weight + mostFromHubs);
      if (!best.wouldTake(atBest) || end === start || network.areLinked(start, end)) continue;
      const sharedHubs = hubs.filter((hub) => network.areLinked(hub, end));
      const total = shared + sharedHubs.length;
      if (total >= LEAST_SHARED) best.offer(start, end, scoreOf(total, weight + this.weightOf(sharedHubs)));
    }
  }

  /** Returns the blocks two steps away, each tallied by the ways to it that pass no hub. */
  private tallyFrom(start: number): number[] {
    const { scores, shared, reachedFrom } = this;
    const ends: number[] = [];
    for (const middle of this.network.neighbours[start]!) {
      const weight = this.isHub(middle) ? 0 : this.weights[middle]!;
      for (const end of this.onward[middle]!) {
        if (reachedFrom[end] !== start) {
          reachedFrom[end] = start;
          scores[end] = shared[end] = 0;
          ends.push(end);
        }
        scores[end]! += weight;
        if (weight > 0) shared[end]!++;
      }
    }
    return ends;
  }

  private isHub(place: number): boolean {
    return this.network.degreeAt(place) > this.hubDegree;
  }

  private weightOf(places: readonly number[]): number {
    return places.reduce((sum, place) => sum + this.weights[place]!, 0);
  }
}
