import console from 'node:console';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, jest } from '@jest/globals';
import { Connection } from '../src/cli/connection.js';
import { loadDemo } from '../src/cli/demo/demo.js';
import { Settings } from '../src/platform/index.js';
import { Client } from './support/client.js';
import { slowTest } from './support/depth.js';
import { OWNER_KEY, useServer } from './support/server.js';

// Low enough that the load has to wait for it.
const server = useServer({ THROUGHLINE_RATE_LIMIT: '30' });
let printed: string;
let assistant: Client;

async function demo(slug: string) {
  const settings = new Settings({ ...server.store.env, THROUGHLINE_URL: server.url, THROUGHLINE_KEY: OWNER_KEY });
  const log = jest.spyOn(console, 'log').mockImplementation(() => {});
  try {
    await loadDemo(new Connection(settings, 'operator'), slug);
    return log.mock.calls.join('\n');
  } finally {
    log.mockRestore();
  }
}

const distinct = (rows, field: string) => new Set(rows.map((row) => row[field]));
const countChanges = () => server.sql('SELECT count(*) FROM changes');

beforeAll(async () => {
  printed = await demo('demo');
  assistant = new Client(server.url, printed.match(/tl_[\w-]{43}/)[0]);
  await sleep(1000); // A new window of the rate limit, for the tests' own calls.
}, 120_000);

slowTest('the printed key finds cards at every stage, and instances in every live status', async () => {
  const { slices } = await assistant.rest('GET', '/slices');
  expect(distinct(slices, 'stage')).toEqual(
    new Set(['needs_design', 'needs_done_when', 'executing', 'ready_to_ship', 'shipped', 'dropped']),
  );
  expect(slices.filter(({ holder }) => holder).map(({ holder }) => holder.isRun)).toEqual([true, false]);
  expect(slices.filter(({ blockedBy }) => blockedBy.length > 0)).toHaveLength(1);
  const { instances } = await assistant.rest('GET', '/instances');
  expect(instances.map(({ status }) => status)).toEqual(['done', 'waiting', 'stuck', 'running', 'ready']);
});

slowTest('an idea leads to a shipped card and merged knowledge, and another branch has a conflict', async () => {
  const { links } = await assistant.rest('GET', '/slices/TOOL-1');
  expect(distinct(links, 'kind')).toEqual(new Set(['block', 'slice', 'node']));
  const { branches } = await assistant.rest('GET', '/knowledge/branches?status=merged');
  expect(branches).toMatchObject([{ workItem: 'cards/slice/TOOL-1', changes: { added: 1 } }]);
  expect((await assistant.tool('kb_branch', { action: 'diff', id: 'return-reminders' })).conflicts).toHaveLength(1);
});

slowTest('a question waits, CI has passed one card and failed another, and work was handed over', async () => {
  expect((await assistant.rest('GET', '/questions?status=open')).questions).toHaveLength(1);
  const cards = await Promise.all(['TOOL-1', 'TOOL-3'].map((ref) => assistant.rest('GET', `/slices/${ref}`)));
  expect(cards).toMatchObject([
    { stage: 'shipped', proof: 'checked' },
    { stage: 'executing', proof: 'claimed' },
  ]);
  expect(await assistant.text('get_context', { slice: 'TOOL-2' })).toContain('Scans are queued');
});

slowTest('the suggested first request works', async () => {
  const { slice } = await assistant.tool('claim_slice', {});
  expect(await assistant.text('get_context', { slice: slice.ref })).toContain('Collect it at the desk');
});

slowTest('a second run changes nothing, and no other workspace is touched', async () => {
  const before = await countChanges();
  expect(await demo('demo')).toContain('already');
  await expect(demo('default')).rejects.toThrow('left alone');
  await expect(demo('Not a slug')).rejects.toThrow('--workspace');
  expect(await countChanges()).toEqual(before);
  expect((await server.operator.rest('GET', '/slices')).slices).toEqual([]);
});
