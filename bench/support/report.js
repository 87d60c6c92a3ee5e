import { cpus, loadavg, totalmem } from 'node:os';
import { describeDatabase } from './store.js';

export async function printHeading(title) {
  const machine = `${cpus().length} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  const load = `load ${loadavg()[0].toFixed(1)}`;
  console.log(`\n## ${title}\n\n${await describeDatabase()}; ${machine}, Node ${process.versions.node}, ${load}.`);
}

export function printTable(head, rows) {
  console.log(['', ...[head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)].join('\n'));
}

/** A figure as text. One that misses its target says so, and fails the run. */
export function judged(figure, isMet) {
  if (isMet) return String(figure);
  process.exitCode = 1;
  return `${figure} MISSED`;
}
