import { describe, expect, test } from '@jest/globals';
import { Client, unique } from './support/client.js';
import { useServer } from './support/server.js';

const server = useServer();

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

  test('a full key takes no limits', async () => {
    const { admin } = await server.team();
    const { body } = await admin.request('POST', '/keys', { name: 'Odd', kind: 'full', readOnly: true });
    expect(body).toMatchObject({ status: 400, detail: expect.stringContaining('assistant key') });
  });
});
