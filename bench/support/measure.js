const WARM_UP_ROUNDS = 2;

export async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** By nearest rank, so with under a hundred values the 99th is the largest. */
function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

export const median = (values) => percentile(values, 50);
export const figuresOf = (times) => ({ median: median(times), p99: percentile(times, 99) });

/**
 * The times of each rival, which is given the number of the round. They take turns, and take turns to go first, so that
 * other load and warm caches favour none of them.
 */
export async function interleaved(rounds, rivals) {
  const times = rivals.map(() => []);
  for (let round = 0; round < WARM_UP_ROUNDS + rounds; round++) {
    for (let turn = 0; turn < rivals.length; turn++) {
      const index = (round + turn) % rivals.length;
      times[index].push(await millisecondsOf(() => rivals[index](round)));
    }
  }
  return times.map((samples) => samples.slice(WARM_UP_ROUNDS));
}

/** The same for named rivals, as the median and 99th percentile of each. */
export async function race(rounds, rivals) {
  const times = await interleaved(rounds, Object.values(rivals));
  return Object.fromEntries(Object.keys(rivals).map((name, index) => [name, figuresOf(times[index])]));
}
