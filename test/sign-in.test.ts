/** @cheapHashes */
import { expect, test } from '@jest/globals';
import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import { Browser, PASSWORD } from './support/browser.js';
import { Client, unique } from './support/client.js';
import { askForConsent, registerClient } from './support/oauth.js';
import { useServer } from './support/server.js';

const server = useServer();

async function invite(admin: Client, email: string) {
  const { userId } = await admin.rest('POST', '/members', { email, role: 'editor' });
  return { userId, ...(await admin.rest('POST', '/invitations', { userId })) };
}
const anEmail = () => `${unique('person')}@example.com`;

test('a link works once, and a new password signs the old sessions out', async () => {
  const [{ admin, slug }, email] = [await server.team(), anEmail()];
  const { url, userId } = await invite(admin, email);
  const first = new Browser(server);
  expect((await first.accept(url, 'short')).problem).toMatch(/`password`.*10/);
  expect((await first.accept(url, PASSWORD, ', email: "else@example.com"')).problem).toMatch(/This link is for/);
  await first.accept(url);
  expect(first.setCookie).toMatch(/HttpOnly; SameSite=Lax/);
  expect(await first.workspaces()).toEqual([slug]);
  expect((await new Browser(server).accept(url)).problem).toMatch(/has been used/);
  expect(JSON.stringify(await admin.rest('GET', '/keys'))).not.toContain('Web app');

  const second = new Browser(server);
  await second.accept((await admin.rest('POST', '/invitations', { userId })).url, 'another good password');
  expect(await first.workspaces()).toMatch(/session has ended/);
  expect((await first.signIn(email)).problem).toMatch(/do not match/);
  const { cookie } = second;
  await second.post('/graphql/session', 'mutation { signOut }');
  expect(await second.workspaces({ cookie })).toMatch(/session has ended/);
});

test('a password opens only the workspaces whose admins invited the person, so one cannot invite their way into another', async () => {
  const [ours, theirs, email] = [await server.team(), await server.team(), anEmail()];
  const impostor = new Browser(server);
  await impostor.accept((await invite(theirs.admin, email)).url, 'chosen by the other admin');
  const { url, userId } = await invite(ours.admin, email);
  await new Browser(server).accept(url);
  expect(await impostor.workspaces()).toEqual([theirs.slug]);
  expect(await impostor.workspaces({ 'throughline-workspace': ours.slug })).toMatch(/There is no/);

  const person = new Browser(server);
  await person.accept((await theirs.admin.rest('POST', '/invitations', { userId })).url);
  expect(await person.workspaces()).toEqual([ours.slug, theirs.slug].toSorted());
  await ours.admin.rest('DELETE', `/members/${userId}`);
  await person.signIn(email.toUpperCase());
  expect(await person.workspaces()).toEqual([theirs.slug]);
});

/** A member of two workspaces, signed in with a password that the server's first admin let them set for both. */
async function withGeneralPassword() {
  const [team, email] = [await server.team(), anEmail()];
  const { userId } = await team.admin.rest('POST', '/members', { email });
  const first = new Browser(server);
  await first.accept((await invite(server.operator, email)).url);
  const newLink = async () => (await team.admin.rest('POST', '/invitations', { userId })).url;
  return { ...team, team, email, userId, first, newLink };
}
const statusIn = async (key: Client, slug: string) => (await key.request('GET', `/me?workspace=${slug}`)).status;

test("a workspace's new password shuts the old one out of it, with its sessions and keys, and only out of it", async () => {
  const { admin, slug, team, email, userId, first, newLink } = await withGeneralPassword();
  await first.signIn(email);
  const [madeThere, madeElsewhere] = [await first.fullKey(slug), await first.fullKey('default')];
  const issued = await team.key({ userId });
  const id = await askForConsent(server.url, await registerClient(server.url));
  await first.post('/graphql', `mutation { answerConsent(id: "${id}", allow: true) { returnTo } }`);
  const connections = async () => (await admin.rest('GET', '/keys')).keys.filter(({ clientId }) => clientId);
  expect(await connections()).toHaveLength(1);

  const second = new Browser(server);
  await second.accept(await newLink(), 'the second password');
  expect(await first.workspaces()).toEqual(['default']);
  expect((await second.changePassword('the second password', 'the third password')).problem).toBeUndefined();
  await first.signIn(email);
  expect([await first.workspaces(), await second.workspaces()]).toEqual([['default'], [slug]]);
  expect((await new Browser(server).signIn(email, 'the second password')).problem).toMatch(/do not match/);

  expect(await connections()).toEqual([]);
  const keys = [madeThere, madeElsewhere, await first.fullKey('default'), issued];
  expect(await Promise.all(keys.map((key) => statusIn(key, slug)))).toEqual([401, 404, 404, 200]);
  expect(await statusIn(madeElsewhere, 'default')).toBe(200);
});

test('a replaced password stays shut out when its person is removed and added again', async () => {
  const { admin, slug, email, userId, first, newLink } = await withGeneralPassword();
  await new Browser(server).accept(await newLink(), 'the second password');
  await admin.rest('DELETE', `/members/${userId}`);
  await admin.rest('POST', '/members', { email });
  await first.signIn(email);
  expect(await first.workspaces()).toEqual(['default']);
  expect((await new Browser(server).signIn(email, 'the second password')).problem).toMatch(/do not match/);
  await first.accept(await newLink(), 'the third password');
  expect(await first.workspaces()).toEqual([slug]);
});

test("changing one's own password takes the current one, and ends what that opened", async () => {
  const { slug, email, first, newLink } = await withGeneralPassword();
  const [other, key, link] = [new Browser(server), await first.fullKey(slug), await newLink()];
  await other.signIn(email);
  expect((await first.post('/graphql', 'mutation { invite { url } }')).problem).toMatch(/takes the current one/);
  expect((await key.request('POST', '/invitations', {})).status).toBe(403);
  expect((await first.changePassword('a wrong guess', 'the second password')).problem).toMatch(/not your current/);
  expect((await new Browser(server).changePassword(PASSWORD, 'the second password')).problem).toMatch(/Sign in/);

  await first.changePassword(PASSWORD, 'the second password', true);
  expect(await first.workspaces()).toEqual(['default', slug]);
  expect(await other.workspaces()).toMatch(/session has ended/);
  expect((await other.accept(link)).problem).toMatch(/has been used/);
  expect(await statusIn(key, slug)).toBe(200);
  await first.changePassword('the second password', 'the third password');
  expect(await statusIn(key, slug)).toBe(401);
});

test('the links of an admin who is demoted stop working', async () => {
  const team = await server.team();
  const other = await team.member('admin');
  const { url } = await invite(other, anEmail());
  await team.admin.rest('PATCH', `/members/${other.userId}`, { role: 'editor' });
  expect((await new Browser(server).accept(url)).problem).toMatch(/has been used/);
});

test('expired links and sessions are refused, and only admins invite others', async () => {
  const team = await server.team();
  const { url, userId } = await invite(team.admin, anEmail());
  expect((await (await team.member()).request('POST', '/invitations', { userId })).status).toBe(403);
  await server.sql('UPDATE invitations SET expires_at = now() WHERE user_id = $1', [userId]);
  const browser = new Browser(server);
  expect((await browser.accept(url)).problem).toMatch(/expired/);
  await browser.accept((await team.admin.rest('POST', '/invitations', { userId })).url);
  await server.sql('UPDATE keys SET session_until = now() WHERE user_id = $1', [userId]);
  expect(await browser.workspaces()).toMatch(/session has ended/);
});

test("a session works only from the server's own pages, and only on GraphQL", async () => {
  const browser = new Browser(server);
  await browser.accept((await invite((await server.team()).admin, anEmail())).url);
  const neighbour = 'http://127.0.0.1:1';
  for (const headers of [{ origin: neighbour }, { origin: null }, { 'throughline-workspace': null }]) {
    expect(await browser.workspaces(headers)).toMatch(/own pages/);
    expect((await browser.post('/graphql/session', 'mutation { signOut }', {}, headers)).problem).toMatch(/own pages/);
  }
  expect((await browser.post('/api/v1/slices', '')).problem).toMatch(/Send a key/);

  async function overSocket(origin: string) {
    const webSocketImpl = class extends WebSocket {
      constructor(address, protocols) {
        super(address, protocols, { origin, headers: { cookie: browser.cookie } });
      }
    };
    const connectionParams = { workspace: '', origin: server.url };
    const socket = createClient({
      url: `${server.url.replace('http', 'ws')}/graphql`,
      webSocketImpl,
      connectionParams,
    });
    const answer = await socket
      .iterate({ query: '{ me { role } }' })
      .next()
      .catch((errors) => errors);
    await socket.dispose();
    return JSON.stringify(answer);
  }
  expect(await overSocket(server.url)).toContain('editor');
  expect(await overSocket(neighbour)).toMatch(/own pages/);
});

test('guessing is throttled, in the same words whether or not the person exists', async () => {
  const email = anEmail();
  const browser = new Browser(server);
  await browser.accept((await invite((await server.team()).admin, email)).url);
  expect((await browser.signIn(anEmail())).problem).toBe('That email and password do not match.');
  const guesses = await Promise.all(Array.from({ length: 12 }, (_, n) => browser.signIn(email, `guess ${n}`)));
  expect(guesses.filter(({ problem }) => problem === 'That email and password do not match.')).toHaveLength(10);
  expect((await browser.signIn(email)).problem).toMatch(/Too many attempts. Try again in 15 minutes/);
  await server.sql('UPDATE attempts SET resets_at = now()');
  expect((await browser.signIn(email)).problem).toBeUndefined();
});

test('pages come with a content security policy, and other paths stay 404', async () => {
  for (const path of ['/', '/w/default/cards/DEF-1']) {
    const { status, headers } = await fetch(server.url + path);
    expect([status, headers.get('content-security-policy')]).toEqual([
      200,
      expect.stringMatching(/default-src 'self'/),
    ]);
  }
  expect((await fetch(`${server.url}/assets/none.js`)).status).toBe(404);
});
