// The nodes are this file's own, on loopback, and run the same program as the tests' Redis.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect } from '@jest/globals';
import { Redis } from 'ioredis';
import { examineRedis } from '../../src/platform/doctor/redis-check.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { settled } from '../support/jobs.js';
import { TestServer } from '../support/server.js';
import { newStore } from '../support/store.js';

const REDIS_URL = process.env.TEST_REDIS_URL;
const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).toReversed()) await cleanUp();
});

async function freePort() {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}

function connect(url: string) {
  const redis = new Redis(url).on('error', () => {});
  cleanUps.push(() => redis.disconnect());
  return redis;
}

async function startNode(firstSlot: number, lastSlot: number) {
  const [, program] = /^executable:(.+)$/m.exec(await connect(REDIS_URL).info('server'));
  const [port, busPort, folder] = [await freePort(), await freePort(), mkdtempSync(join(tmpdir(), 'redis-node-'))];
  const options = `--bind 127.0.0.1 --port ${port} --cluster-enabled yes --cluster-port ${busPort}`.split(' ');
  const child = spawn(program, options, { cwd: folder, stdio: 'ignore' });
  const ended = once(child, 'close');
  cleanUps.push(() => child.kill('SIGKILL') && ended.then(() => rmSync(folder, { recursive: true })));
  const url = `redis://127.0.0.1:${port}`;
  const redis = connect(url);
  await redis.call('CLUSTER', 'ADDSLOTSRANGE', firstSlot, lastSlot);
  const ready = () => eventually(async () => expect(await redis.call('CLUSTER', 'INFO')).toMatch('cluster_state:ok'));
  return { url, port, busPort, redis, ready };
}

(REDIS_URL ? describe : describe.skip)('Redis in cluster mode', () => {
  slowTest('carries jobs, with one shard', async () => {
    const [node, store] = [await startNode(0, 16_383), await newStore()];
    cleanUps.push(() => store.remove());
    await node.ready();
    const server = await new TestServer().start(store, { REDIS_URL: node.url });
    cleanUps.push(() => server.stop());
    const queue = server.app.get('BullQueue_jobs');
    await eventually(() => expect(queue.client.status).toBe('ready'));
    let carried = 0;
    queue.on('completed', () => carried++);

    const team = await server.team();
    await (await team.key()).rest('POST', '/slices', { title: 'Mow', assignee: 'me' });
    await settled(server);
    await eventually(() => expect(carried).toBeGreaterThan(0), 100);
    expect(await examineRedis(node.url)).toMatchObject({ level: 'ok' });
  });

  slowTest('is a problem to the doctor, with two', async () => {
    const [first, second] = [await startNode(0, 8191), await startNode(8192, 16_383)];
    await first.redis.call('CLUSTER', 'MEET', '127.0.0.1', second.port, second.busPort);
    await first.ready();
    expect(JSON.stringify(await examineRedis(first.url))).toMatch(/problem.*one shard of a Redis cluster/);
  });
});
