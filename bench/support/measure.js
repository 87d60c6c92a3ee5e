const WARM_UP_ROUNDS = 2;

export async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** By nearest rank, so with under a hundred values the 99th is the largest. */
export function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

export const median = (values) => percentile(values, 50);

/**
 * The times of each rival, which is given the number of the round. They take turns, and take turns to go first, so that
 * other load and warm caches favour none of them.
 */
export async function interleaved(rounds, rivals, warmUp = WARM_UP_ROUNDS) {
  const times = rivals.map(() => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (let turn = 0; turn < rivals.length; turn++) {
      const index = (round + turn) % rivals.length;
      times[index].push(await millisecondsOf(() => rivals[index](round)));
    }
  }
  return times.map((samples) => samples.slice(warmUp));
}

/** The same for named rivals, as the median and 99th percentile of each. */
export async function race(rounds, rivals, warmUp) {
  const times = await interleaved(rounds, Object.values(rivals), warmUp);
  const figures = times.map((samples) => ({ median: median(samples), p99: percentile(samples, 99) }));
  return Object.fromEntries(Object.keys(rivals).map((name, index) => [name, figures[index]]));
}
