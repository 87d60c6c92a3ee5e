import { afterAll, expect, test } from '@jest/globals';
import { Client } from '../support/client.js';
import { WHOLE } from '../support/depth.js';
import { Knowledge } from '../support/knowledge.js';
import { Worker } from '../support/orchestration.js';
import { useInstallations } from '../support/process.js';
import { OWNER_KEY, TestServer } from '../support/server.js';
import { onPostgres } from '../support/store.js';

const inProcess = new TestServer();
afterAll(() => inProcess.stop());
const install = useInstallations();

// The embedded database takes one process and has no races to show, so there the same drain is run small.
const [processes, items] = onPostgres ? [2, WHOLE ? 200 : 40] : [1, WHOLE ? 20 : 8];

async function startServers() {
  const installation = await install();
  if (!onPostgres) return [(await inProcess.start(installation.store)).operator];
  const serve = () => installation.serve({ THROUGHLINE_OWNER_KEY: OWNER_KEY }, { underLoad: true });
  return [await serve(), await serve()].map(({ url }) => new Client(url, OWNER_KEY));
}

test(`16 workers on ${processes} server processes drain ${items} instances, finishing each step once`, async () => {
  const clients = await startServers();
  const lead = new Worker(clients[0]);
  for (let n = 0; n < items; n++) await new Knowledge(clients[0]).add(`item-${n}`, {}, { kind: 'feature' });
  const flow = await lead.newFlow();
  const { id } = await lead.newMachine({
    mode: 'each',
    subject_type: 'feature',
    states: [
      { id: 'build', flow },
      { id: 'check', flow },
      { id: 'done', final: true },
    ],
    transitions: [
      { state: 'build', on: 'ok', to: 'check' },
      { state: 'check', on: 'ok', to: 'done' },
    ],
  });
  await lead.orchestrate('start', { id });

  const steps = [];
  const drain = async (worker: Worker) => {
    for (
      let work = await worker.orchestrate('next', { id });
      work.run;
      work = await worker.orchestrate('next', { id })
    ) {
      const { after } = await worker.flow('finish', { id: work.run });
      steps.push({ step: `${after.id} ${after.state}`, url: worker.client.url });
    }
  };
  await Promise.all(Array.from({ length: 16 }, (_, n) => drain(new Worker(clients[n % processes]))));

  expect([steps.length, new Set(steps.map(({ step }) => step)).size]).toEqual([2 * items, 2 * items]);
  expect(new Set(steps.map(({ url }) => url)).size).toBe(processes);
  expect((await lead.orchestrate('describe', { id })).instances).toEqual([
    { state: 'done', status: 'done', count: items },
  ]);
  expect((await clients[0].rest('GET', '/runs?limit=1000')).runs.map((run) => run.status)).toEqual(
    Array(2 * items).fill('ok'),
  );
}, 240_000);
