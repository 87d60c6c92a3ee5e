/** @cheapHashes */
import console from 'node:console';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, jest } from '@jest/globals';
import { Logger } from '@nestjs/common';
import { backUp, restoreFrom } from '../../src/cli/backup.js';
import { Connection } from '../../src/cli/connection.js';
import { Settings } from '../../src/platform/index.js';
import { Browser, PASSWORD } from '../support/browser.js';
import { Client, unique } from '../support/client.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { newMap } from '../support/maps.js';
import { askForConsent, postForm, registerClient, VERIFIER } from '../support/oauth.js';
import { OWNER_KEY, TestServer } from '../support/server.js';
import { newStore, type Store } from '../support/store.js';
import type { Team } from '../support/team.js';
import { useTelegram } from '../support/telegram.js';

const telegram = useTelegram();
const server = new TestServer();
const stores: Store[] = [];
const log = jest.spyOn(console, 'log').mockImplementation(() => {});
const NEW_PASSWORD = 'another good password';

const inFolder = (name: string) => join(server.store.env.THROUGHLINE_DATA_DIR, name);
const endingsFile = () => inFolder('ended-access.jsonl');
const now = (client: Client) => client.at(server.url);
const statusOf = async (client: Client, route = '/me') => (await now(client).request('GET', route)).status;
const signsIn = async (email: string, password: string) => !(await new Browser(server).signIn(email, password)).problem;
const linkFor = async (admin: Client, userId: string) => (await admin.rest('POST', '/invitations', { userId })).url;

async function takeBackup() {
  const archive = inFolder(unique('backup'));
  const settings = new Settings({ THROUGHLINE_URL: server.url, THROUGHLINE_KEY: OWNER_KEY });
  await backUp(new Connection(settings, 'operator'), archive);
  return archive;
}

/** Restores in a new data folder that has a copy of the endings, and returns what the command printed. */
async function goBackTo(archive: string, { edit = (endings: string) => endings, beforeStart = () => {} } = {}) {
  await server.stop();
  const endings = edit(fs.readFileSync(endingsFile(), 'utf8'));
  stores.push((server.store = await newStore({ migrated: false })));
  if (endings) fs.writeFileSync(endingsFile(), endings);
  log.mockClear();
  await restoreFrom(new Settings(server.store.env), archive);
  beforeStart();
  await start();
  return log.mock.calls.join('\n');
}

const start = () => server.start(server.store, { ...telegram.env, THROUGHLINE_ALLOW_PRIVATE_ADDRESSES: 'true' });

/** Connects a client by OAuth, and returns its first tokens with the way to refresh any. */
async function connectByOAuth({ admin }: Team) {
  const { client_id } = await registerClient(server.url);
  const request = await askForConsent(server.url, { client_id });
  const { returnTo } = await admin.rest('POST', `/consents/${request}`, { allow: true });
  const ask = (form: object) => postForm(server.url, 'token', { client_id, ...form });
  const code = new URL(returnTo).searchParams.get('code');
  return {
    first: await ask({ grant_type: 'authorization_code', code, code_verifier: VERIFIER }),
    refresh: ({ refresh_token }) => ask({ grant_type: 'refresh_token', refresh_token }),
  };
}

/** Each case grants something, and says how it ends after the backup and what holds after the restore. */
type Case = (team: Team) => Promise<{ end(): Promise<unknown>; check(): Promise<void> }>;

const CASES: Record<string, Case> = {
  async 'a revoked key stays revoked, and others work'(team) {
    const [revoked, kept] = [await team.key(), await team.key()];
    return {
      end: () => team.admin.data('mutation ($id: ID!) { revokeKey(id: $id) { id } }', { id: revoked.keyId }),
      async check() {
        expect([await statusOf(revoked), await statusOf(kept)]).toEqual([401, 200]);
        expect((await now(revoked).graphql('{ me { email } }')).data).toBeFalsy();
        await expect(now(revoked).rpc('tools/list')).rejects.toThrow('401');
      },
    };
  },

  async 'a refresh token that was spent stays spent, and one that was not works'(team) {
    const [busy, idle] = [await connectByOAuth(team), await connectByOAuth(team)];
    const [spent, second] = [await busy.refresh(busy.first), await idle.refresh(idle.first)];
    // The file then has a line for the idle connection that the store has replaced before the backup.
    const [{ id }] = await server.sql('SELECT id FROM keys WHERE client_id IS NOT NULL ORDER BY seq DESC');
    await eventually(() => expect(fs.readFileSync(endingsFile(), 'utf8')).toContain(id));
    const unspent = await idle.refresh(second);
    return {
      end: async () => busy.refresh(await busy.refresh(spent)),
      async check() {
        expect(await busy.refresh(spent)).toMatchObject({ error: 'invalid_grant' });
        await expect(new Client(server.url, spent.access_token).rpc('ping')).rejects.toThrow('401');
        expect(await idle.refresh(unspent)).toHaveProperty('access_token');
        expect(await server.sql('SELECT FROM access_endings WHERE item_id = $1', [id])).toHaveLength(1);
      },
    };
  },

  async 'a removed member stays out, their card is free, and their remover has their shared map'(team) {
    const [member, remover] = [await team.member(), await team.member('admin')];
    const { boardId } = await newMap(member);
    await member.rest('PUT', `/boards/${boardId}/workspace-access`, { role: 'viewer' });
    const { id } = await member.rest('POST', '/slices', { title: 'Theirs', assignee: 'me' });
    await member.rest('POST', '/claims', { slice: id });
    return {
      end: () => remover.rest('DELETE', `/members/${member.userId}`),
      async check() {
        const admin = now(remover);
        expect(await statusOf(member)).toBe(401);
        expect((await admin.request('GET', '/members')).text).not.toContain(member.userId);
        expect(await admin.rest('GET', `/boards/${boardId}`)).toMatchObject({ role: 'owner' });
        expect(await admin.rest('GET', `/slices/${id}`)).toMatchObject({ assignee: null });
        expect((await admin.request('GET', '/changes?limit=1')).text).toContain('Restore');
        expect(await admin.rest('POST', '/claims', { slice: id })).toMatchObject({ slice: { id } });
      },
    };
  },

  async 'a lowered role stays low, and a raised one goes back'(team) {
    const [lowered, raised] = [await team.member('admin'), await team.member('viewer')];
    return {
      async end() {
        await team.admin.rest('PATCH', `/members/${lowered.userId}`, { role: 'viewer' });
        for (const role of ['admin', 'editor']) await team.admin.rest('PATCH', `/members/${raised.userId}`, { role });
      },
      async check() {
        for (const member of [lowered, raised]) expect((await now(member).rest('GET', '/me')).role).toBe('viewer');
      },
    };
  },

  async "a workspace that is left without an admin gets the server's first"(team) {
    return {
      end: () => team.member('admin').then(() => team.admin.rest('DELETE', `/members/${team.adminId}`)),
      async check() {
        expect(await statusOf(team.admin)).toBe(401);
        const { members } = await server.operator.rest('GET', `/members?workspace=${team.slug}`);
        expect(members).toMatchObject([{ userId: (await server.operator.rest('GET', '/me')).userId, role: 'admin' }]);
      },
    };
  },

  async 'the first admin keeps a workspace that they handed to a later member'() {
    const { slug } = await server.operator.rest('POST', '/workspaces', { slug: unique('own'), name: 'Own' });
    const { userId } = await server.operator.rest('GET', '/me');
    return {
      async end() {
        await server.operator.rest('POST', `/members?workspace=${slug}`, { email: 'heir@example.com', role: 'admin' });
        await server.operator.rest('DELETE', `/members/${userId}?workspace=${slug}`);
      },
      async check() {
        expect((await server.operator.rest('GET', `/me?workspace=${slug}`)).role).toBe('admin');
      },
    };
  },

  async 'the key that an admin gave their successor before leaving works'(team) {
    const successor = await team.member('admin');
    return {
      end: () => team.admin.rest('DELETE', `/members/${team.adminId}`),
      check: async () => expect([await statusOf(team.admin), await statusOf(successor)]).toEqual([401, 200]),
    };
  },

  async 'a replaced password, its session and a used link open nothing, until there is a new link'(team) {
    const [changer, invited, other] = [await team.member(), await team.member(), await team.member()];
    const browser = new Browser(server);
    await browser.accept(await linkFor(team.admin, changer.userId));
    await new Browser(server).accept(await linkFor(team.admin, other.userId));
    const [{ cookie }, link] = [browser, await linkFor(team.admin, invited.userId)];
    return {
      async end() {
        await browser.changePassword(PASSWORD, NEW_PASSWORD);
        await new Browser(server).accept(link);
      },
      async check() {
        expect([await signsIn(changer.email, PASSWORD), await signsIn(other.email, PASSWORD)]).toEqual([false, true]);
        expect(await browser.workspaces({ cookie })).toMatch(/session has ended/);
        expect((await new Browser(server).accept(link)).problem).toMatch(/has been used/);
        await new Browser(server).accept(await linkFor(now(team.admin), changer.userId), NEW_PASSWORD);
        expect(await signsIn(changer.email, NEW_PASSWORD)).toBe(true);
      },
    };
  },

  async 'a general password stays shut out of a workspace that was given its own'(team) {
    const { userId, email } = await team.member();
    await server.operator.rest('POST', '/members', { email });
    const browser = new Browser(server);
    await browser.accept(await linkFor(server.operator, userId));
    await browser.signIn(email);
    return {
      end: async () => new Browser(server).accept(await linkFor(team.admin, userId), NEW_PASSWORD),
      async check() {
        expect(await browser.workspaces()).toEqual(['default']);
        await browser.signIn(email);
        expect(await browser.workspaces()).toEqual(['default']);
      },
    };
  },

  async 'a share stays ended or lowered, also by an undo, and a deleted map comes back with its own'(team) {
    const [{ admin }, guest] = [team, await team.member()];
    const maps: string[] = [];
    for (const to of ['guest', 'guest', 'guest', 'workspace', 'workspace']) {
      const map = `/boards/${(await admin.rest('POST', '/boards', { name: 'Shared' })).id}`;
      const route = to === 'guest' ? `${map}/members/${guest.userId}` : `${map}/workspace-access`;
      await admin.rest('PUT', route, { role: 'editor' });
      maps.push(map);
    }
    const [opening] = (await admin.rest('GET', '/changes?limit=1')).changes;
    return {
      async end() {
        await admin.rest('DELETE', `${maps[0]}/members/${guest.userId}`);
        await admin.rest('PUT', `${maps[1]}/members/${guest.userId}`, { role: 'viewer' });
        await admin.rest('DELETE', maps[2]);
        await admin.rest('PUT', `${maps[3]}/workspace-access`, { role: 'viewer' });
        await admin.rest('POST', '/changes/undo', { id: opening.id });
      },
      async check() {
        const replies = await Promise.all(maps.map((map) => now(guest).request('GET', map)));
        expect(replies.map(({ body, status }) => body.role ?? status)).toEqual([
          404,
          'viewer',
          'editor',
          'viewer',
          404,
        ]);
      },
    };
  },

  async 'undoing the deletion of a map gives back no share that ended later'(team) {
    const [{ admin }, guest, kept] = [team, await team.member(), await team.member()];
    const map = `/boards/${(await admin.rest('POST', '/boards', { name: 'Shared' })).id}`;
    for (const { userId } of [guest, kept]) await admin.rest('PUT', `${map}/members/${userId}`, { role: 'viewer' });
    await admin.rest('PUT', `${map}/workspace-access`, { role: 'viewer' });
    await admin.rest('DELETE', map);
    const [{ id }] = (await admin.rest('GET', '/changes?limit=1')).changes;
    return {
      async end() {
        await admin.rest('POST', '/changes/undo', { id });
        await admin.rest('DELETE', `${map}/members/${guest.userId}`);
        await admin.rest('PUT', `${map}/workspace-access`, { role: null });
      },
      async check() {
        await now(admin).rest('POST', '/changes/undo', { id });
        expect([await statusOf(guest, map), await statusOf(kept, map)]).toEqual([404, 200]);
      },
    };
  },

  async 'a webhook that was deleted, switched off or moved is off'({ admin }) {
    // The type never occurs here, so nothing is sent.
    const webhook = { url: `${server.url}/old`, types: ['repository.deleted'] };
    const ids: string[] = [];
    while (ids.length < 4) ids.push((await admin.rest('POST', '/webhooks', webhook)).id);
    return {
      async end() {
        await admin.rest('DELETE', `/webhooks/${ids[0]}`);
        await admin.rest('PATCH', `/webhooks/${ids[1]}`, { enabled: false });
        await admin.rest('PATCH', `/webhooks/${ids[2]}`, { url: `${server.url}/new` });
        await admin.rest('PATCH', `/webhooks/${ids[3]}`, { description: 'Renamed' });
      },
      async check() {
        const webhooks = await Promise.all(ids.map((id) => now(admin).rest('GET', `/webhooks/${id}`)));
        expect(webhooks.map(({ enabled }) => enabled)).toEqual([false, false, false, true]);
      },
    };
  },

  async 'an unpaired bot stays unpaired'({ admin }) {
    const mock = telegram.newBot();
    const bot = await admin.rest('POST', '/bots', { token: mock.token, boardId: (await newMap(admin)).boardId });
    const isPaired = async () => (await now(admin).rest('GET', '/bots')).bots[0].paired;
    mock.hear(5_000_000_001, bot.pairingCode);
    await eventually(async () => expect(await isPaired()).toBe(true));
    return {
      end: () => admin.rest('POST', `/bots/${bot.id}/pairing-code`, {}),
      check: async () => expect(await isPaired()).toBe(false),
    };
  },

  async 'what ended before the backup and was granted again works'(team) {
    const { userId, email } = await team.member();
    await team.admin.rest('DELETE', `/members/${userId}`);
    await team.admin.rest('POST', '/members', { email });
    const returned = await team.key({ userId, kind: 'full' });
    return {
      // The archive has never heard of these.
      async end() {
        const later = await server.team();
        const member = await later.member();
        await new Browser(server).accept(await linkFor(later.admin, member.userId));
        await later.admin.rest('DELETE', `/members/${member.userId}`);
        await new Browser(server).accept(await linkFor(team.admin, (await team.member()).userId));
      },
      check: async () => expect(await statusOf(returned)).toBe(200),
    };
  },
};

const cases: Record<string, Awaited<ReturnType<Case>>> = {};
let printed: string;

beforeAll(async () => {
  stores.push((server.store = await newStore()));
  await start();
  for (const [name, grant] of Object.entries(CASES)) cases[name] = await grant(await server.team());
  const archive = await takeBackup();
  for (const { end } of Object.values(cases)) await end();
  printed = await goBackTo(archive);
}, 120_000);

afterAll(async () => {
  log.mockRestore();
  await server.stop();
  for (const store of stores) await store.remove();
});

slowTest.each(Object.keys(CASES))('after a restore, %s', (name) => {
  expect.hasAssertions();
  return cases[name].check();
});

slowTest('the command says that ended access stays so, by a file that only its owner may read', async () => {
  expect(printed).toMatch(/ended-access.jsonl notes \d+ endings of access .* stays ended/);
  const team = await server.team();
  const { keyId } = await team.key();
  fs.rmSync(endingsFile());
  await team.admin.rest('DELETE', `/keys/${keyId}`);
  await eventually(() => expect(fs.readFileSync(endingsFile(), 'utf8')).toContain(keyId));
  expect(fs.statSync(endingsFile()).mode & 0o777).toBe(0o600);
});

slowTest(
  'restores in any order end only what ended after their own backup, with all that follows from it',
  async () => {
    const team = await server.team();
    const [member, issuer, revoked] = [await team.member(), await team.member('admin'), await team.key()];
    const earlier = await takeBackup();
    await team.admin.rest('DELETE', `/members/${member.userId}`);
    await team.admin.rest('POST', '/members', { email: member.email });
    const returned = await team.key({ userId: member.userId, kind: 'full' });
    const { secret } = await issuer.rest('POST', '/keys', { name: 'Issued', userId: member.userId });
    const later = await takeBackup();
    await team.admin.rest('DELETE', `/keys/${revoked.keyId}`);
    const clients = [member, returned, revoked, new Client(server.url, secret)];
    const statuses = () => Promise.all(clients.map((client) => statusOf(client)));

    // As an editor saves it, after a crash has cut a line short.
    const edit = (endings: string) => `\uFEFF${endings}\n{"id":"0\n${endings}`.replaceAll('\n', '\r\n');
    expect(await goBackTo(earlier, { edit })).toMatch(/1 line of it cannot be read/);
    expect(await statuses()).toEqual([401, 401, 401, 401]);
    await now(team.admin).rest('DELETE', `/members/${issuer.userId}`);
    await goBackTo(later);
    expect(await statuses()).toEqual([401, 200, 401, 401]);
  },
  120_000,
);

slowTest(
  'the first instance to start needs no file',
  async () => {
    const team = await server.team();
    const revoked = await team.key();
    const archive = await takeBackup();
    await team.admin.rest('DELETE', `/keys/${revoked.keyId}`);
    await goBackTo(archive, { beforeStart: () => fs.rmSync(endingsFile()) });
    expect(await statusOf(revoked)).toBe(401);
  },
  120_000,
);

slowTest(
  "a file that is copied in late counts from the next start, apart from another store's later endings",
  async () => {
    const team = await server.team();
    const [revoked, kept] = [await team.key(), await team.key()];
    const archive = await takeBackup();
    await team.admin.rest('DELETE', `/keys/${revoked.keyId}`);
    const oldFile = endingsFile();
    expect(await goBackTo(archive, { edit: () => '' })).toMatch(/work as they did at the backup.*copy/);
    expect(await statusOf(revoked)).toBe(200);

    await server.stop();
    const endings = fs.readFileSync(oldFile, 'utf8');
    const last = JSON.parse(endings.split('\n').at(-1));
    const elsewhere = { ...last, id: randomUUID(), at: new Date(), itemId: kept.keyId };
    fs.writeFileSync(endingsFile(), `${endings}\n${JSON.stringify(elsewhere)}\n{`);
    const warn = jest.spyOn(Logger.prototype, 'warn').mockImplementation(() => {});
    await start();
    expect([await statusOf(revoked), await statusOf(kept)]).toEqual([401, 200]);
    expect(warn.mock.calls.join()).toMatch(/1 line of .* cannot be read.*Applied 1 ending of access/);
  },
  120_000,
);

slowTest("a start drops all but a connection's latest spent token from the file, and no other line", async () => {
  const lines = () => fs.readFileSync(endingsFile(), 'utf8').trim().split('\n');
  const { first, refresh } = await connectByOAuth(await server.team());
  await server.stop();
  await start();
  await refresh(first);
  await server.stop();
  fs.appendFileSync(endingsFile(), '\n{"cut');
  const before = lines();
  const { itemId } = JSON.parse(before.at(-2));
  const [replaced] = before.filter((line) => line.includes(itemId)).slice(0, -1);
  expect(replaced).toContain('token');

  await start();
  await eventually(() => expect(lines()).toEqual(before.filter((line) => line !== replaced)));
  expect(fs.statSync(endingsFile()).mode & 0o777).toBe(0o600);
});
