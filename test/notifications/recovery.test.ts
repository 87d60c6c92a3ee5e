import { expect } from '@jest/globals';
import { Database, Settings } from '../../src/platform/index.js';
import { PATIENCE_SECONDS } from '../../src/platform/jobs/jobs.repository.js';
import { Client } from '../support/client.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { useInstallations } from '../support/process.js';
import { OWNER_KEY } from '../support/server.js';
import { useStandIn } from '../support/stand-in.js';
import { Team } from '../support/team.js';

const newInstallation = useInstallations();
const receiver = useStandIn();

const ENV = {
  THROUGHLINE_OWNER_KEY: OWNER_KEY,
  THROUGHLINE_SECRET: 'a-secret-that-is-long-enough-for-this-test',
  THROUGHLINE_ALLOW_PRIVATE_ADDRESSES: 'true',
  REDIS_URL: process.env.TEST_REDIS_URL ?? '',
};

slowTest('killing the server between commits and their jobs loses no notification or webhook', async () => {
  const installation = await newInstallation();
  const first = await installation.serve(ENV);
  const team = await Team.found(new Client(first.url, OWNER_KEY));
  const member = await team.member();
  const { id } = await team.admin.rest('POST', '/webhooks', { url: receiver.url, types: ['slice.assigned'] });
  const assign = (title: string) => team.admin.rest('POST', '/slices', { title, assignee: member.email });

  // One delivery is caught in flight, and the kill comes in the middle of a burst.
  receiver.answer = () => {};
  await assign('In flight');
  await eventually(() => expect(receiver.requests).toHaveLength(1));
  let acknowledged = 0;
  await Promise.allSettled(
    Array.from({ length: 60 }, (_, n) => assign(`Card ${n}`).then(() => ++acknowledged === 30 && first.kill())),
  );
  await first.ended;

  const store = await Database.open(new Settings(installation.store.env), []);
  const left = await store.write(async (db) => ({
    cards: (await db.rows({}, 'SELECT title FROM slices')).map(({ title }) => title),
    notified: (await db.rows({}, `SELECT FROM notifications WHERE type = 'slice.assigned'`)).length,
    // Spares the wait for the dead process's leases to run out.
    leased: (await db.rows({}, 'UPDATE jobs SET leased_until = now() WHERE leased_until > now() RETURNING id')).length,
  }));
  // And the wait for a job whose ticket it had taken from Redis, but whose row it had not yet leased.
  await store.write((db) => db.rows({}, `UPDATE jobs SET run_at = run_at - interval '${PATIENCE_SECONDS} seconds'`));
  await store.onApplicationShutdown();
  expect(left.cards.length).toBeGreaterThan(acknowledged);
  expect(left.notified).toBeLessThan(left.cards.length);
  expect(left.leased).toBeGreaterThan(0);

  receiver.requests = [];
  receiver.answer = (response) => response.end();
  const second = await installation.serve(ENV);
  await eventually(async () => {
    const { notifications } = await member.at(second.url).rest('GET', '/notifications?limit=100');
    const assignments = notifications.filter(({ type }) => type === 'slice.assigned');
    expect(assignments.map(({ line }) => line.match(/“(.*)”/)[1]).toSorted()).toEqual(left.cards.toSorted());
    const { deliveries } = await team.admin.at(second.url).rest('GET', `/webhooks/${id}/deliveries?limit=100`);
    expect(deliveries.map(({ status }) => status)).toEqual(left.cards.map(() => 'delivered'));
  });
  expect(receiver.requests.map(({ body }) => JSON.parse(body).data.title).toSorted()).toEqual(left.cards.toSorted());
  expect(await second.kill('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
});
