/** @cheapHashes */
import fs from 'node:fs';
import { beforeAll, expect } from '@jest/globals';
import { Browser, PASSWORD } from '../support/browser.js';
import { Client, unique } from '../support/client.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { newMap } from '../support/maps.js';
import { useRestorableServer } from '../support/restoring.js';
import type { Team } from '../support/team.js';
import { useTelegram } from '../support/telegram.js';

const telegram = useTelegram();
const { server, endingsFile, now, statusOf, takeBackup, goBackTo, connectByOAuth } = useRestorableServer(() => ({
  ...telegram.env,
  THROUGHLINE_ALLOW_PRIVATE_ADDRESSES: 'true',
}));
const NEW_PASSWORD = 'another good password';

const signsIn = async (email: string, password: string) => !(await new Browser(server).signIn(email, password)).problem;
const linkFor = async (admin: Client, userId: string) => (await admin.rest('POST', '/invitations', { userId })).url;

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
  for (const [name, grant] of Object.entries(CASES)) cases[name] = await grant(await server.team());
  const archive = await takeBackup();
  for (const { end } of Object.values(cases)) await end();
  printed = await goBackTo(archive);
}, 120_000);

slowTest.each(Object.keys(CASES))('after a restore, %s', (name) => {
  expect.hasAssertions();
  return cases[name].check();
});

slowTest('the command says that ended access stays so', () => {
  expect(printed).toMatch(/ended-access.jsonl notes \d+ endings of access .* stays ended/);
});
