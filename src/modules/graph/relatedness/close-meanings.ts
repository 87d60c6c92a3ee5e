import { createHash } from 'node:crypto';
import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Network } from '../network.js';
import { BestPairs, type Pair } from './best-pairs.js';

/** Below this cosine, the closest pair on a map is still not worth suggesting. */
const LEAST_SIMILARITY = 0.5;
/** Up to this many blocks, comparing every pair costs no more than hashing them. */
const COMPARE_ALL_UP_TO = 500;
const ROUNDS = 12;
const PLANES = 16;
/** How many of the blocks that follow it in a round's order each block is compared with. */
const WINDOW = 6;
const BLOCKS_BETWEEN_PAUSES = 500;

interface Embedded {
  place: number;
  vector: Float32Array;
}

type Compare = (a: Embedded, b: Embedded) => void;

/** Returns the cosine of two unit vectors. */
export function similarity(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index]! * b[index]!;
  return sum;
}

/**
 * Returns the unlinked pairs that are closest in meaning. It is exact on a small map or with `only`; otherwise a pair
 * may be missed.
 */
export async function byMeaning(
  network: Network,
  vectors: ReadonlyMap<string, Float32Array>,
  limit: number,
  only?: number,
): Promise<Pair[]> {
  const blocks = network.blocks.flatMap(({ id }, place) =>
    vectors.has(id) ? [{ place, vector: vectors.get(id)! }] : [],
  );
  const best = new BestPairs(limit);
  const compare: Compare = (a, b) => {
    if (a === b || network.areLinked(a.place, b.place)) return;
    const score = similarity(a.vector, b.vector);
    if (score >= LEAST_SIMILARITY) best.offer(a.place, b.place, score);
  };

  if (only !== undefined) {
    const chosen = blocks.find(({ place }) => place === only);
    if (chosen) for (const other of blocks) compare(chosen, other);
  } else if (blocks.length <= COMPARE_ALL_UP_TO) {
    await compareWithin(Infinity, blocks, compare);
  } else {
    for (let round = 0; round < ROUNDS; round++) await compareWithin(WINDOW, await inHashOrder(blocks, round), compare);
  }
  return best.pairs;
}

function compareWithin(window: number, blocks: readonly Embedded[], compare: Compare): Promise<void> {
  return forEachWithPauses(blocks, (block, index) => {
    for (const other of blocks.slice(index + 1, index + 1 + window)) compare(block, other);
  });
}

/**
 * Sorts them by the side of each random hyperplane on which they fall, so that close vectors tend to end up together.
 * Unlike buckets, an order keeps the work even when the whole map is about one thing.
 */
async function inHashOrder(blocks: readonly Embedded[], round: number): Promise<Embedded[]> {
  const dimensions = blocks[0]!.vector.length;
  const planes = Array.from({ length: PLANES }, (_, plane) => seededDirection(`${round}:${plane}`, dimensions));
  const hashed: { block: Embedded; hash: number }[] = [];
  await forEachWithPauses(blocks, (block) => {
    const hash = planes.reduce((bits, plane) => bits * 2 + Number(similarity(plane, block.vector) > 0), 0);
    hashed.push({ block, hash });
  });
  return hashed.toSorted((a, b) => a.hash - b.hash).map(({ block }) => block);
}

/** The numbers are seeded, so that the same map always gets the same answer. */
function seededDirection(seed: string, dimensions: number): Float32Array {
  const bytes = createHash('shake128', { outputLength: dimensions }).update(seed).digest();
  return Float32Array.from(bytes, (byte) => byte - 127.5);
}

async function forEachWithPauses<Item>(
  items: readonly Item[],
  visit: (item: Item, index: number) => void,
): Promise<void> {
  for (const [index, item] of items.entries()) {
    if (index % BLOCKS_BETWEEN_PAUSES === 0) await letOthersRun();
    visit(item, index);
  }
}
