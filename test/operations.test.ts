import { describe, expect, test } from '@jest/globals';
import { Settings } from '../src/platform/index.js';
import { Client } from './support/client.js';
import { slowTest } from './support/depth.js';
import { eventually } from './support/eventually.js';
import { keyOf, Knowledge } from './support/knowledge.js';
import { newMap } from './support/maps.js';
import { useInstallations } from './support/process.js';
import { OWNER_KEY, useServer } from './support/server.js';

const METRICS_TOKEN = 'a-token-that-only-reads-metrics-0123456789';
const install = useInstallations();

slowTest(
  'a process logs JSON with request ids and no secrets, and doctor examines its store whether or not it runs',
  async () => {
    const installation = await install();
    expect(await installation.output(['doctor'], { THROUGHLINE_LOGLEVEL: 'debug' })).toMatch(
      /warning +THROUGHLINE_LOGLEVEL is not a setting/,
    );
    const server = await installation.serve({ THROUGHLINE_OWNER_KEY: OWNER_KEY, THROUGHLINE_LOG_LEVEL: 'debug' });
    const owner = new Client(server.url, OWNER_KEY);
    const { secret } = await owner.rest('POST', '/keys', { name: 'Logged' });
    const { headers } = await owner
      .with({ 'x-request-id': 'not "plain"' })
      .request('GET', '/search?query=confidential');
    await owner.with({ 'x-request-id': 'from-the-proxy' }).request('GET', '/slices/NONE-1');

    await eventually(() => expect(server.stderr).toContain('from-the-proxy'));
    const lines = server.stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(
      expect.objectContaining({ requestId: headers.get('x-request-id'), route: '/api/v1/search', status: 200 }),
    );
    expect(lines).toContainEqual(expect.objectContaining({ requestId: 'from-the-proxy', level: 'info', status: 404 }));
    for (const kept of [OWNER_KEY, secret, 'confidential', 'plain']) expect(server.stderr).not.toContain(kept);

    expect(await installation.output(['doctor'])).toMatch(/ok +No card waits for itself/);
    await server.kill('SIGTERM');
    const { code, stdout } = await installation.run(['doctor'], { REDIS_URL: `redis://${new URL(server.url).host}` });
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/problem +Redis does not answer[^]*ok +No card waits for itself/),
    ]);
  },
);

describe('a running server', () => {
  const server = useServer({ THROUGHLINE_METRICS_TOKEN: METRICS_TOKEN });

  test('gives its metrics to the scraper and the operator, and to nobody else', async () => {
    const { admin } = await server.team();
    await admin.tool('create_slice', { title: 'Counted' });
    await admin.refusal('create_slice', { title: 'Not yet', status: 'shipped' });
    const { text } = await new Client(server.url, METRICS_TOKEN).http('GET', '/metrics');
    for (const line of [
      'throughline_operations_total{operation="createSlice",outcome="ok"} 1',
      'throughline_operations_total{operation="createSlice",outcome="refused"} 1',
      'throughline_operation_seconds_count{operation="createSlice"} 2',
      'throughline_http_requests_total{route="/mcp",status="200"} 2',
      'throughline_backlog{queue="failures"} 0',
      'process_resident_memory_bytes',
    ]) {
      expect(text).toContain(line);
    }
    expect((await server.operator.http('GET', '/metrics')).status).toBe(200);
    expect((await admin.http('GET', '/metrics')).status).toBe(403);
    expect((await admin.request('GET', '/doctor')).status).toBe(403);
    expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
    expect((await new Client(server.url, METRICS_TOKEN).request('GET', '/slices')).status).toBe(401);
  });

  test('is found sound by doctor, until its data is damaged behind its back', async () => {
    const { admin } = await server.team();
    const { ids } = await newMap(admin);
    const kb = new Knowledge(admin);
    await Promise.all([kb.add('pump'), kb.add('valve')]);
    await kb.link('pump', 'contains', 'valve');
    await admin.tool('create_slice', { title: 'Dig' });
    await admin.rest('PUT', '/models', { provider: 'anthropic', model: 'any', secret: 'sealed' });
    const problems = async () =>
      (await server.operator.rest('GET', '/doctor')).findings
        .filter(({ level }) => level === 'problem')
        .map(({ text }) => text);
    expect(await problems()).toEqual([]);

    await server.sql(
      `INSERT INTO edges (id, board_id, source, target, kind) SELECT gen_random_uuid(), board_id, id, $2, 'default' FROM blocks WHERE id = $1`,
      [ids.herbs, ids.garden],
    );
    await server.sql('DELETE FROM block_frames WHERE block_id = $1', [ids.pond]);
    await server.sql('DELETE FROM kb_nodes WHERE key = $1', [keyOf('valve')]);
    await server.sql('UPDATE slice_counts SET total = 9');
    await server.sql('UPDATE card_numbers SET last_number = 0');
    Object.assign(server.app.get(Settings), { secret: 'another secret than the one that sealed it' });
    expect(await problems()).toEqual(
      [
        /1 stored secret/,
        new RegExp(`has a place.*${ids.pond}`),
        /issued again/,
        /counts of cards/,
        /both their ends.*valve/,
        /hangs under itself/,
      ].map((sentence) => expect.stringMatching(sentence)),
    );
  });
});
