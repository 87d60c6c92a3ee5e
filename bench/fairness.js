// What a second client notices while one caller does something heavy. See docs/performance.md.
//
// Each file in fairness/ is a case, named by its file, and runs on a new server. Its default export has:
//   title      what the heavy caller does
//   prepare    given the server, loads what the case needs and returns the heavy work, which alone is measured.
//              The work throws if it got a wrong result, and may return a remark for the table
//   maxReadMs  a function of `{ embedded }` that may return another target for the worst read
//   runsOn     'embedded' or 'postgres', for a case that concerns only one of them
//   settings   more variables for the server
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { Bystander } from './support/bystander.js';
import { millisecondsOf } from './support/measure.js';
import { whileServing } from './support/process.js';
import { judged, printHeading, printTable } from './support/report.js';
import { withStore } from './support/store.js';

const MAX_READ_MS = 300;
const MAX_MEGABYTES = 1024;
const FOLDER = new URL('fairness/', import.meta.url);
const embedded = !process.env.DATABASE_URL;

async function measure(name, { title, prepare, maxReadMs }, server) {
  const bystander = await Bystander.join(server);
  const work = await prepare(server);
  await bystander.start();
  let remark;
  const milliseconds = await millisecondsOf(async () => {
    remark = await work().catch((error) => judged(error.message.slice(0, 200), false));
  });
  const { read, health, megabytes } = await bystander.stop();
  const target = maxReadMs?.({ embedded }) ?? MAX_READ_MS;
  const refusals = read.refusals + health.refusals;
  return [
    `${title} (\`${name}\`)`,
    (milliseconds / 1000).toFixed(1),
    target,
    judged(read.worstMs.toFixed(0), read.worstMs < target),
    judged(health.worstMs.toFixed(0), health.worstMs < target),
    judged(refusals, refusals === 0),
    judged(megabytes.toFixed(0), megabytes < MAX_MEGABYTES),
    remark ?? '',
  ];
}

const known = readdirSync(FOLDER).map((file) => basename(file, '.js'));
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.find((name) => !known.includes(name));
if (unknown) throw new Error(`There is no case ${unknown}. The cases are ${known.join(', ')}.`);

const rows = [];
for (const name of names) {
  const { default: heavy } = await import(new URL(`${name}.js`, FOLDER));
  if (heavy.runsOn === (embedded ? 'postgres' : 'embedded')) continue;
  console.error(`Running ${name}…`);
  const run = (env) => whileServing({ ...env, ...heavy.settings }, (server) => measure(name, heavy, server));
  rows.push(await withStore(run));
}
await printHeading('Fairness');
printTable(
  [
    'Case',
    'Seconds',
    'Target, ms',
    'Worst read, ms',
    'Worst health check, ms',
    'Refusals',
    'Peak resident, MB',
    'Remark',
  ],
  rows,
);
