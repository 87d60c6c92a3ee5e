import { describe, expect, test } from '@jest/globals';
import { Client, unique } from './support/client.js';
import { newMap } from './support/maps.js';
import { useSharedServer } from './support/server.js';

const server = useSharedServer();

describe('workspaces', () => {
  test('the first admin has the default workspace, and may name any other of theirs', async () => {
    expect(await server.operator.rest('GET', '/me')).toMatchObject({ role: 'admin', workspace: 'default' });
    const slug = unique('second');
    await server.operator.rest('POST', '/workspaces', { slug, name: 'Second' });
    expect(await server.operator.rest('GET', `/workspace?workspace=${slug}`)).toMatchObject({ slug, role: 'admin' });
    expect((await server.operator.request('POST', '/workspaces', { slug, name: 'Again' })).status).toBe(409);
  });

  test("someone else's workspace answers as one that does not exist", async () => {
    const [ours, theirs] = [await server.team(), await server.team()];
    const hidden = await ours.admin.request('GET', `/workspace?workspace=${theirs.slug}`);
    const absent = await ours.admin.request('GET', '/workspace?workspace=nowhere');
    expect(hidden.status).toBe(404);
    expect(hidden.text.replace(theirs.slug, 'nowhere')).toBe(absent.text);
  });

  test('quotas are set and lifted', async () => {
    const { admin } = await server.team();
    const limited = await admin.rest('PATCH', '/workspace', { maxMapsPerPerson: 3, monthlyModelTokens: 9000 });
    expect(limited).toMatchObject({ maxMapsPerPerson: 3, monthlyModelTokens: 9000 });
    const lifted = await admin.rest('PATCH', '/workspace', { maxMapsPerPerson: null });
    expect(lifted).toMatchObject({ maxMapsPerPerson: null, monthlyModelTokens: 9000 });
  });
});

describe('members', () => {
  test('are listed in pages, and added once whatever the case of their email', async () => {
    const { admin, adminEmail } = await server.team();
    await admin.rest('POST', '/members', { email: 'Zed@Example.com' });
    expect((await admin.request('POST', '/members', { email: 'zed@example.com' })).status).toBe(409);
    const first = await admin.rest('GET', '/members?limit=1');
    const second = await admin.rest('GET', `/members?limit=1&cursor=${first.cursor}`);
    expect([...first.members, ...second.members].map((member) => member.email)).toEqual([
      adminEmail,
      'zed@example.com',
    ]);
    expect(second.cursor).toBeUndefined();
  });

  test('the last admin can neither step down nor leave', async () => {
    const { admin, adminId } = await server.team();
    expect((await admin.request('PATCH', `/members/${adminId}`, { role: 'editor' })).status).toBe(422);
    expect((await admin.request('DELETE', `/members/${adminId}`)).status).toBe(422);
    expect((await admin.rest('GET', '/me')).role).toBe('admin');
  });

  test("a removed member's keys stay dead when they are added again", async () => {
    const team = await server.team();
    const member = await team.member();
    await team.admin.rest('DELETE', `/members/${member.userId}`);
    await team.admin.rest('POST', '/members', { email: member.email });
    expect((await member.request('GET', '/me')).status).toBe(401);
  });

  test('removal ends the full keys made in that workspace, and no others', async () => {
    const [home, other] = [await server.team(), await server.team()];
    const member = { email: home.adminEmail };
    const { userId } = await other.admin.rest('POST', '/members', member);
    const made = await home.admin.rest('POST', `/keys?workspace=${other.slug}`, { name: 'There', kind: 'full' });
    const there = new Client(server.url, made.secret);
    expect(await there.rest('GET', '/me')).toMatchObject({ workspace: other.slug, key: { bound: false } });
    await other.admin.rest('DELETE', `/members/${userId}`);
    expect((await there.request('GET', '/me')).status).toBe(401);
    await other.admin.rest('POST', '/members', member);
    expect((await there.request('GET', '/me')).status).toBe(401);
    expect((await home.admin.request('GET', '/me')).status).toBe(200);
  });

  test('removal ends the shares in that workspace, and no others', async () => {
    const [ours, theirs, { admin: guest, adminEmail: email, adminId }] = [
      await server.team(),
      await server.team(),
      await server.team(),
    ];
    for (const { admin } of [ours, theirs]) {
      await admin.rest('POST', '/members', { email });
      await admin.rest('PUT', `/boards/${(await newMap(admin)).boardId}/members/${adminId}`, { role: 'editor' });
    }
    await ours.admin.rest('DELETE', `/members/${adminId}`);
    await ours.admin.rest('POST', '/members', { email });
    expect((await guest.rest('GET', `/boards?workspace=${ours.slug}`)).boards).toHaveLength(0);
    expect((await guest.rest('GET', `/boards?workspace=${theirs.slug}`)).boards).toHaveLength(1);
  });

  test("the server's first admin stays in the default workspace", async () => {
    const { operator } = server;
    await operator.rest('POST', '/members', { email: 'second@example.com', role: 'admin' });
    const { body } = await operator.request('DELETE', `/members/${(await operator.rest('GET', '/me')).userId}`);
    expect(body).toMatchObject({ status: 422, detail: expect.stringContaining('must stay in default') });
  });
});

describe('keys', () => {
  test('a secret is shown once and stored nowhere', async () => {
    const { admin } = await server.team();
    const retrying = admin.with({ 'idempotency-key': 'once' });
    const key = await retrying.rest('POST', '/keys', { name: 'Laptop' });
    expect(await retrying.rest('POST', '/keys', { name: 'Laptop' })).toEqual({ ...key, secret: null });
    const stored = ['keys', 'idempotent_replies', 'change_entries', 'events'].map((table) =>
      server.sql(`TABLE ${table}`),
    );
    expect(JSON.stringify([await Promise.all(stored), await admin.rest('GET', '/keys')])).not.toContain(key.secret);
  });

  test('revoking takes effect at once', async () => {
    const team = await server.team();
    const assistant = await team.key();
    await assistant.rest('GET', '/me');
    await team.admin.rest('DELETE', `/keys/${assistant.keyId}`);
    const { status, headers } = await assistant.request('GET', '/me');
    expect([status, headers.get('www-authenticate')]).toEqual([401, 'Bearer realm="throughline"']);
  });

  test("an admin's assistant is an editor in one workspace", async () => {
    const team = await server.team();
    const other = await team.admin.rest('POST', '/workspaces', { slug: unique('other'), name: 'Other' });
    const assistant = await team.key();
    expect((await assistant.rest('GET', '/me')).role).toBe('editor');
    expect((await assistant.request('GET', `/me?workspace=${other.slug}`)).status).toBe(404);
  });

  test('only an admin makes a key for someone else, who sees it and its maker', async () => {
    const team = await server.team();
    const member = await team.member();
    expect((await member.request('POST', '/keys', { name: 'As admin', userId: team.adminId })).status).toBe(403);
    const { keys } = await member.data('{ keys { keys { id creator { email } } } }');
    expect(keys.keys).toEqual([{ id: member.keyId, creator: { email: team.adminEmail } }]);
  });

  test('a full key made for someone else does not open their other workspaces', async () => {
    const [victim, intruder] = [await server.team(), await server.team()];
    const { userId } = await intruder.admin.rest('POST', '/members', { email: victim.adminEmail });
    const borrowed = await intruder.key({ userId, kind: 'full' });
    const copy = new Client(server.url, (await borrowed.rest('POST', '/keys', { name: 'Copy', kind: 'full' })).secret);
    for (const client of [borrowed, copy]) {
      expect((await client.request('GET', `/members?workspace=${victim.slug}`)).status).toBe(404);
      expect((await client.rest('GET', '/keys')).keys.every((key) => key.bound)).toBe(true);
    }
  });

  test('an empty limit is refused, where null leaves it out', async () => {
    const { admin } = await server.team();
    for (const limit of ['boardId', 'branchId', 'toolsets', 'readOnly', 'userId']) {
      const { body } = await admin.request('POST', '/keys', { name: 'Unset', [limit]: '' });
      expect(body).toMatchObject({ status: 400, detail: expect.stringContaining(`\`${limit}\` is empty`) });
      await admin.rest('POST', '/keys', { name: 'Wide', [limit]: null });
    }
  });

  test('a full key takes no limits', async () => {
    const { admin } = await server.team();
    const { body } = await admin.request('POST', '/keys', { name: 'Odd', kind: 'full', readOnly: true });
    expect(body).toMatchObject({ status: 400, detail: expect.stringContaining('assistant key') });
  });
});
