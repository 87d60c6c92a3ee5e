// A second client, in a workspace of its own. It runs in a thread, so that the heavy caller's own work does not delay it.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { millisecondsOf } from './measure.js';
import { residentMegabytes } from './process.js';

const [READ_EVERY_MS, PROBE_EVERY_MS, WEIGH_EVERY_MS] = [20, 100, 200];

export class Bystander {
  static async join(server) {
    await server.rest('POST', '/workspaces', { slug: 'bystander', name: 'Bystander' });
    const { secret } = await server.rest('POST', '/keys?workspace=bystander', { name: 'Bystander' });
    const { id } = await server.rest('POST', '/slices?workspace=bystander', { title: 'A card to read' });
    const terms = { url: server.url, pid: server.pid, secret, route: `/api/v1/slices/${id}?workspace=bystander` };
    return Object.assign(new Bystander(), { terms });
  }

  async start() {
    this.worker = new Worker(new URL(import.meta.url), { workerData: this.terms });
    await once(this.worker, 'message');
  }

  /** Yields the worst wait and the refusals of its reads and of its health checks, and the server's peak memory. */
  async stop() {
    this.worker.postMessage('stop');
    const [figures] = await once(this.worker, 'message');
    await this.worker.terminate();
    return figures;
  }
}

async function observe({ url, pid, secret, route }) {
  const stop = new AbortController();
  const isAnswered = (path) =>
    fetch(url + path, { headers: { authorization: `Bearer ${secret}` } }).then(
      (response) => response.text().then(() => response.ok),
      () => false,
    );
  async function repeat(everyMs, step) {
    do await step().then(() => sleep(everyMs));
    while (!stop.signal.aborted);
  }
  const figures = { read: { worstMs: 0, refusals: 0 }, health: { worstMs: 0, refusals: 0 }, megabytes: 0 };
  async function ask(path, tally) {
    const milliseconds = await millisecondsOf(async () => (await isAnswered(path)) || tally.refusals++);
    tally.worstMs = Math.max(tally.worstMs, milliseconds);
  }

  // The first calls open the connections and compile the code on both sides.
  await Promise.all([route, '/health/ready'].map(isAnswered));
  parentPort.once('message', () => stop.abort()).postMessage('ready');
  await Promise.all([
    repeat(READ_EVERY_MS, () => ask(route, figures.read)),
    repeat(PROBE_EVERY_MS, () => ask('/health/live', figures.health).then(() => ask('/health/ready', figures.health))),
    repeat(WEIGH_EVERY_MS, async () => (figures.megabytes = Math.max(await residentMegabytes(pid), figures.megabytes))),
  ]);
  parentPort.postMessage(figures);
}

if (!isMainThread) await observe(workerData);
