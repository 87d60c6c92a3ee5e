// Everything is sent to this file's own loopback receivers, and the only name that is looked up is localhost.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { Webhook } from 'standardwebhooks';
import { OutboundHttp, Pruner, Settings } from '../../src/platform/index.js';
import { Client } from '../support/client.js';
import { eventually } from '../support/eventually.js';
import { hurry } from '../support/hurry.js';
import { emptyInbox, holdRetries, retryNow, settled } from '../support/jobs.js';
import { useServer } from '../support/server.js';
import { useStandIn } from '../support/stand-in.js';

hurry('JobRunner');
const server = useServer({ THROUGHLINE_PUBLIC_URL: 'https://throughline.example/' });
const receiver = useStandIn();

const allowPrivateAddresses = (allowed: boolean) =>
  Object.assign(server.app.get(Settings), { allowPrivateAddresses: allowed });
const answerWith = (status: number, headers = {}) =>
  (receiver.answer = (response) => response.writeHead(status, headers).end());

beforeAll(() => holdRetries(server));

beforeEach(async () => {
  await server.sql('DELETE FROM webhooks');
  allowPrivateAddresses(true);
  answerWith(204);
});

async function hooked(options = {}) {
  const team = await server.team();
  const { admin } = team;
  const { id, secret } = await admin.rest('POST', '/webhooks', {
    url: receiver.url,
    types: ['slice.created'],
    ...options,
  });
  const path = `/webhooks/${id}`;
  async function log(query = '') {
    await settled(server);
    return (await admin.rest('GET', `${path}/deliveries?${query}`)).deliveries;
  }
  const addCard = (title = 'Mow') => admin.rest('POST', '/slices', { title });
  return { team, admin, path, secret, log, addCard };
}

describe('a webhook', () => {
  test('gets the events of its types, signed, as the feed has them', async () => {
    const { admin, secret, log, addCard } = await hooked();
    await admin.rest('POST', '/areas', { name: 'Lawn' });
    await (await server.team()).admin.rest('POST', '/slices', { title: 'Elsewhere' });
    await addCard('Mähen 草');
    const deliveries = await log();
    const { events } = await admin.rest('GET', '/events?types=slice.created');
    expect(deliveries).toMatchObject([
      { status: 'delivered', event: events[0], attempts: [{ responseStatus: 204, error: null }] },
    ]);
    expect(receiver.requests).toMatchObject([{ headers: { 'webhook-id': deliveries[0].id } }]);
    const [{ body, headers }] = receiver.requests;
    expect(new Webhook(secret).verify(body, headers as Record<string, string>)).toEqual(events[0]);
  });

  test('has its secret shown once, and kept out of history and stored replies', async () => {
    const admin = (await server.team()).admin.with({ 'idempotency-key': 'hook' });
    const create = () => admin.rest('POST', '/webhooks', { url: receiver.url, types: ['area.*'] });
    const { secret, ...webhook } = await create();
    expect(await create()).toEqual({ ...webhook, secret: null });
    expect(await admin.rest('GET', '/webhooks')).toEqual({ webhooks: [webhook] });
    const kept = await Promise.all(
      ['change_entries', 'idempotent_replies', 'events'].map((table) => server.sql(`TABLE ${table}`)),
    );
    expect(JSON.stringify(kept)).not.toContain(secret);
  });

  test('is retried under one id, fails in the end, and can be sent again', async () => {
    const { admin, path, log, addCard } = await hooked();
    answerWith(503);
    await addCard();
    expect(await log()).toMatchObject([{ status: 'pending', attempts: [{ responseStatus: 503 }] }]);
    await server.sql('UPDATE jobs SET attempts = 9');
    await retryNow(server);
    const [{ id }] = await log('status=failed');
    expect(await server.sql('TABLE jobs')).toEqual([]);

    answerWith(200);
    await admin.rest('POST', `${path}/deliveries/${id}/redeliver`);
    expect(await log()).toMatchObject([{ status: 'delivered', attempts: [{}, {}, { responseStatus: 200 }] }]);
    expect(receiver.requests.map(({ headers }) => headers['webhook-id'])).toEqual([id, id, id]);

    await server.sql(`UPDATE webhook_deliveries SET created_at = now() - interval '31 days'`);
    await server.app.get(Pruner).prune();
    expect(await log()).toEqual([]);
  });

  test('has one chain of retries, however often it is sent again', async () => {
    const { admin, path, log, addCard } = await hooked();
    answerWith(500);
    await addCard();
    await admin.rest('POST', `${path}/deliveries/${(await log())[0].id}/redeliver`);
    await settled(server);
    await retryNow(server);
    expect(receiver.requests).toHaveLength(3);
  });

  test('follows no redirect', async () => {
    const { log, addCard } = await hooked();
    answerWith(307, { location: `${receiver.url}/moved` });
    await addCard();
    expect(await log()).toMatchObject([
      { status: 'pending', attempts: [{ error: expect.stringMatching(/Redirects/) }] },
    ]);
    expect(receiver.requests).toHaveLength(1);
  });

  test('gets only what its creator may see, and no other admin can steer or read it', async () => {
    const { team, admin, path, log } = await hooked({ types: ['board.*'] });
    const other = await team.member('admin');
    await other.rest('POST', '/boards', { name: 'Theirs' });
    await admin.rest('POST', '/boards', { name: 'Mine' });
    expect(await log()).toMatchObject([{ event: { data: { name: 'Mine' } } }]);
    expect((await other.request('PATCH', path, { url: `${receiver.url}/other` })).status).toBe(403);
    expect((await other.request('GET', `${path}/deliveries`)).status).toBe(403);
    expect((await (await team.key()).request('GET', '/webhooks')).status).toBe(403);
    await other.rest('DELETE', path);
    expect((await admin.request('GET', path)).status).toBe(404);
  });

  test('is not retried once its creator has lost sight of the subject', async () => {
    const { team, log } = await hooked({ types: ['board.member_added'] });
    const owner = await team.member();
    const share = `/boards/${(await owner.rest('POST', '/boards', { name: 'Lent' })).id}/members/${team.adminId}`;
    answerWith(500);
    await owner.rest('PUT', share, { role: 'viewer' });
    await settled(server);
    await owner.rest('DELETE', share);
    await retryNow(server);
    expect(await log()).toMatchObject([
      { status: 'failed', attempts: [{}, { error: expect.stringMatching(/no longer see/) }] },
    ]);
    expect(receiver.requests).toHaveLength(1);
  });

  test('rests while it is off, and is switched off when its creator stops being an admin', async () => {
    const { team, admin, path, addCard } = await hooked();
    const invited = await team.member('admin');
    const other = new Client(admin.url, (await invited.rest('POST', '/keys', { name: 'Own', kind: 'full' })).secret);
    await admin.rest('PATCH', path, { enabled: false });
    await addCard();
    await settled(server);
    await admin.rest('PATCH', path, { enabled: true });
    await other.rest('PATCH', `/members/${team.adminId}`, { role: 'editor' });
    await addCard();
    await settled(server);
    expect(await other.rest('GET', path)).toMatchObject({ enabled: false });
    expect(receiver.requests).toEqual([]);
  });

  test('that hangs does not hold up notifications, whose links use the public address', async () => {
    const { team, admin } = await hooked();
    const member = await team.member();
    await emptyInbox(server, member.userId);
    const held = [];
    receiver.answer = (response) => held.push(response);
    for (let n = 0; n < 20; n++) await admin.rest('POST', '/slices', { title: 'Filler' });
    await eventually(() => expect(held.length).toBeGreaterThanOrEqual(4));
    const { ref } = await admin.rest('POST', '/slices', { title: 'Urgent', assignee: member.email });
    await eventually(async () =>
      expect((await member.rest('GET', '/notifications')).notifications).toMatchObject([
        { href: `https://throughline.example/w/${team.slug}/cards/${ref}` },
      ]),
    );
    answerWith(204);
    for (const response of held) response.end();
    await settled(server);
    expect(receiver.requests).toHaveLength(21);
  });
});

describe('outbound requests', () => {
  const byName = () => receiver.url.replace('127.0.0.1', 'localhost');

  test('to a private address are refused at save, unless the setting allows them', async () => {
    const { admin, path } = await hooked();
    expect(new Settings({}).allowPrivateAddresses).toBe(false);
    allowPrivateAddresses(false);
    for (const url of [`${receiver.url}/new`, byName(), receiver.url.replace('127.0.0.1', '0x7f.1')]) {
      for (const reply of [
        await admin.request('POST', '/webhooks', { url }),
        await admin.request('PATCH', path, { url }),
      ])
        expect([reply.status, reply.body.detail]).toEqual([
          422,
          expect.stringContaining('THROUGHLINE_ALLOW_PRIVATE_ADDRESSES'),
        ]);
    }
    for (const url of ['nowhere', 'http://', receiver.url.replace('http', 'ftp'), receiver.url.replace('//', '//a:b@')])
      expect((await admin.request('POST', '/webhooks', { url })).status).toBe(400);
  });

  test.each([
    ['an address', () => receiver.url],
    ['a name that leads to one', byName],
  ])('are refused again at connect, for %s', async (_case, url) => {
    const { log, addCard } = await hooked({ url: url() });
    allowPrivateAddresses(false);
    await addCard();
    expect(await log()).toMatchObject([{ attempts: [{ error: expect.stringContaining('is a private address') }] }]);
    expect(receiver.requests).toEqual([]);
    allowPrivateAddresses(true);
    await retryNow(server);
    expect(await log()).toMatchObject([{ status: 'delivered' }]);
  });

  test('give up on a receiver that never answers, or answers with something else', async () => {
    const send = (timeoutMs: number) => server.app.get(OutboundHttp).send(receiver.url, { method: 'POST', timeoutMs });
    receiver.answer = (response) => response.writeHead(101, { connection: 'upgrade', upgrade: 'other' }).end();
    await expect(send(30_000)).rejects.toThrow('closed without an answer');
    receiver.answer = () => {};
    await expect(send(50)).rejects.toThrow('No answer within 50 ms');
  });
});

test('the receiver in the manual accepts a delivery, and refuses a forgery', async () => {
  const root = new URL('../..', import.meta.url);
  const [, source] = readFileSync(new URL('docs/events.md', root), 'utf8').match(/```js\n([^]*?)```/);
  const { admin, path, secret, log, addCard } = await hooked();
  const child = spawn(process.execPath, ['--input-type=module', '-e', source], {
    cwd: root.pathname,
    env: { PORT: '0', WEBHOOK_SECRET: secret },
  });
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  try {
    const url = await eventually(() => printed.match(/http:\S+/)[0]);
    await admin.rest('PATCH', path, { url });
    const { ref } = await addCard();
    expect(await log()).toMatchObject([{ status: 'delivered' }]);
    await eventually(() => expect(printed).toContain(`slice.created ${ref} Mow`));
    expect((await fetch(url, { method: 'POST', body: '{}' })).status).toBe(400);
  } finally {
    child.kill();
    await once(child, 'close');
  }
});
