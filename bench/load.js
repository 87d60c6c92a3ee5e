// 32 assistants in one workspace, each making its next call as soon as the last is answered.
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Assistant } from './support/assistant.js';
import { loadCards, makeCards } from './support/cards.js';
import { figuresOf, millisecondsOf } from './support/measure.js';
import { withProcess } from './support/process.js';
import { judged, printHeading, printTable } from './support/report.js';

const [ASSISTANTS, CARDS] = [32, 10_000];
const MIN_CALLS_A_SECOND = 500;
/** From the end of the second minute, by when the heap has found its size. */
const MAX_MEMORY_GROWTH = 1.1;
const minutes = Number(parseArgs({ options: { minutes: { type: 'string', default: '10' } } }).values.minutes);

let times = [];
let errors = 0;
const stop = new AbortController();

async function work(assistant) {
  while (!stop.signal.aborted) {
    const round = assistant.round();
    try {
      for (let step = round.next(), reply; !step.done; step = round.next(reply)) {
        const milliseconds = await millisecondsOf(async () => (reply = await assistant.call(...step.value)));
        times.push(milliseconds);
      }
    } catch (error) {
      if (errors++ === 0) console.error(error);
    }
  }
}

await withProcess(async (server) => {
  const workspace = { cards: CARDS, areas: await loadCards(server, makeCards(CARDS)) };
  const assistants = [];
  while (assistants.length < ASSISTANTS)
    assistants.push(await Assistant.join(server, `a${assistants.length}`, workspace));

  const working = Promise.all(assistants.map(work));
  const samples = [];
  while (samples.length < minutes) {
    times = [];
    const seconds = (await millisecondsOf(() => sleep(60_000))) / 1000;
    const rate = times.length / seconds;
    samples.push({ rate, ...figuresOf(times), megabytes: await server.megabytes() });
  }
  stop.abort();
  await working;

  await printHeading('32 assistants');
  printTable(
    ['Minute', 'Calls a second', 'Median, ms', 'p99, ms', 'Resident, MB'],
    samples.map((sample, index) => [index + 1, ...Object.values(sample).map((figure) => figure.toFixed(0))]),
  );
  const rate = samples.reduce((sum, sample) => sum + sample.rate, 0) / minutes;
  const growth = samples.at(-1).megabytes / (samples[1] ?? samples[0]).megabytes;
  console.log(
    `\nCalls a second: ${judged(rate.toFixed(0), rate >= MIN_CALLS_A_SECOND)}. Errors: ${judged(errors, errors === 0)}.`,
  );
  console.log(`Memory at the end, to the second minute's: ${judged(growth.toFixed(2), growth <= MAX_MEMORY_GROWTH)}.`);
});
