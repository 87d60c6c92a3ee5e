// Everything is sent to this file's own loopback receivers.
import type { ServerResponse } from 'node:http';
import { describe, expect, test } from '@jest/globals';
import { Database } from '../../src/platform/index.js';
import { MIGRATIONS } from '../../src/platform/database/migrations/index.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { settled } from '../support/jobs.js';
import { useServer } from '../support/server.js';
import { useStandIn } from '../support/stand-in.js';
import type { Team } from '../support/team.js';

const REDIS_URL = process.env.TEST_REDIS_URL;
const ways: [string, object][] = [['in process', {}]];
if (REDIS_URL) ways.push(['on Bull', { REDIS_URL }]);

describe.each(ways)('a receiver that hangs, %s', (_way, env) => {
  const server = useServer({ THROUGHLINE_ALLOW_PRIVATE_ADDRESSES: 'true', THROUGHLINE_RATE_LIMIT: '0', ...env });
  const [hanging, prompt] = [useStandIn(), useStandIn()];
  const hook = ({ admin }: Team, url: string, type: string) => admin.rest('POST', '/webhooks', { url, types: [type] });

  slowTest('holds four places with 64 events queued, and delays no other receiver or workspace', async () => {
    const held: ServerResponse[] = [];
    hanging.answer = (response) => held.push(response);
    const [team, other] = [await server.team(), await server.team()];
    await hook(team, hanging.url, 'area.created');
    for (const each of [team, other]) await hook(each, prompt.url, 'slice.created');
    const areas = Array.from({ length: 64 }, (_, n) => `a${n}: createArea(name: "Area ${n}") { id }`);
    await team.admin.data(`mutation { ${areas.join(' ')} }`);
    await eventually(async () => expect(await server.sql('SELECT FROM webhook_deliveries')).toHaveLength(64));

    for (const { admin } of [team, other]) await admin.rest('POST', '/slices', { title: 'Prompt' });
    await eventually(() => expect(prompt.requests).toHaveLength(2));
    await eventually(() => expect(held.length).toBeGreaterThanOrEqual(4));
    // No attempt has timed out to make room.
    expect(held.length).toBe(4);

    hanging.answer = (response) => response.end();
    for (const response of held) response.end();
    await settled(server);
    expect(hanging.requests).toHaveLength(64);
  });

  test('has the deliveries that were queued before there were lanes put in its own', async () => {
    hanging.answer = (response) => response.writeHead(500).end();
    const team = await server.team();
    await hook(team, hanging.url, 'area.created');
    await team.admin.rest('POST', '/areas', { name: 'Queued' });
    await eventually(() => expect(hanging.requests).toHaveLength(1));
    const lanes = `SELECT id, lane, payload FROM jobs WHERE handler = 'send-webhook'`;
    const before = await server.sql(lanes);
    const Lanes = MIGRATIONS.find((migration) => new migration().name.startsWith('job-lanes'));
    await server.app.get(Database).write(async (db) => {
      await db.run('ALTER TABLE jobs DROP lane; CREATE INDEX jobs_in_turn ON jobs (handler, run_at, id)');
      await new Lanes().up({ query: (sql: string) => db.run(sql) });
    });
    expect([before.length, await server.sql(lanes)]).toEqual([1, before]);
  });
});
