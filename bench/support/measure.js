import { cpus, totalmem } from 'node:os';

const WARM_UP_ROUNDS = 2;

export async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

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

export function markdownTable(head, rows) {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function describeMachine() {
  const memory = Math.round(totalmem() / 2 ** 30);
  return `${cpus().length} cores of ${cpus()[0].model}, ${memory} GB, Node ${process.versions.node}`;
}
