import { expect, test } from '@jest/globals';
import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import { unique, type Client } from './support/client.js';
import { useServer } from './support/server.js';

const server = useServer();
const PASSWORD = 'correct horse battery';

/** What a page of the app sends, with the cookie that it was last given. */
class Browser {
  cookie = '';
  setCookie = '';

  async post(path: string, query: string, variables = {}, headers = {}) {
    const ours = { origin: server.url, 'throughline-workspace': '', cookie: this.cookie, ...headers };
    const response = await fetch(server.url + path, {
      method: 'POST',
      headers: Object.entries({ 'content-type': 'application/json', ...ours }).filter(([, value]) => value !== null),
      body: JSON.stringify({ query, variables }),
    });
    this.setCookie = response.headers.get('set-cookie') ?? this.setCookie;
    this.cookie = this.setCookie.split(';')[0];
    const { data, errors, detail } = (await response.json()) as any;
    return { data, problem: errors?.[0].message ?? detail };
  }

  signIn(email: string, password = PASSWORD) {
    const query =
      'mutation ($email: String!, $password: String!) { signIn(email: $email, password: $password) { workspace } }';
    return this.post('/graphql/session', query, { email, password });
  }

  accept(url: string, password = PASSWORD, more = '') {
    const query = `mutation ($token: String!, $password: String!) { acceptInvitation(token: $token, password: $password ${more}) { workspace } }`;
    return this.post('/graphql/session', query, { token: new URL(url).hash.slice(1), password });
  }

  async workspaces(headers = {}) {
    const { data, problem } = await this.post('/graphql', '{ workspaces { workspaces { slug } } }', {}, headers);
    return problem ?? data.workspaces.workspaces.map(({ slug }) => slug);
  }
}

async function invite(admin: Client, email: string) {
  const { userId } = await admin.rest('POST', '/members', { email, role: 'editor' });
  return { userId, ...(await admin.rest('POST', '/invitations', { userId })) };
}
const anEmail = () => `${unique('person')}@example.com`;

test('a link works once, and a new password signs the old sessions out', async () => {
  const [{ admin, slug }, email] = [await server.team(), anEmail()];
  const { url, userId } = await invite(admin, email);
  const first = new Browser();
  expect((await first.accept(url, 'short')).problem).toMatch(/`password`.*10/);
  expect((await first.accept(url, PASSWORD, ', email: "else@example.com"')).problem).toMatch(/This link is for/);
  await first.accept(url);
  expect(first.setCookie).toMatch(/HttpOnly; SameSite=Lax/);
  expect(await first.workspaces()).toEqual([slug]);
  expect((await new Browser().accept(url)).problem).toMatch(/has been used/);
  expect(JSON.stringify(await admin.rest('GET', '/keys'))).not.toContain('Web app');

  const second = new Browser();
  await second.accept((await admin.rest('POST', '/invitations', { userId })).url, 'another good password');
  expect(await first.workspaces()).toMatch(/session has ended/);
  expect((await first.signIn(email)).problem).toMatch(/do not match/);
  const { cookie } = second;
  await second.post('/graphql/session', 'mutation { signOut }');
  expect(await second.workspaces({ cookie })).toMatch(/session has ended/);
});

test('a password opens only the workspaces whose admins invited the person, so one cannot invite their way into another', async () => {
  const [ours, theirs, email] = [await server.team(), await server.team(), anEmail()];
  const impostor = new Browser();
  await impostor.accept((await invite(theirs.admin, email)).url, 'chosen by the other admin');
  const { url, userId } = await invite(ours.admin, email);
  await new Browser().accept(url);
  expect(await impostor.workspaces()).toEqual([theirs.slug]);
  expect(await impostor.workspaces({ 'throughline-workspace': ours.slug })).toMatch(/There is no/);

  const person = new Browser();
  await person.accept((await theirs.admin.rest('POST', '/invitations', { userId })).url);
  expect(await person.workspaces()).toEqual([ours.slug, theirs.slug].toSorted());
  await ours.admin.rest('DELETE', `/members/${userId}`);
  await person.signIn(email.toUpperCase());
  expect(await person.workspaces()).toEqual([theirs.slug]);
});

test('expired links and sessions are refused, and only admins invite others', async () => {
  const team = await server.team();
  const { url, userId } = await invite(team.admin, anEmail());
  expect((await (await team.member()).request('POST', '/invitations', { userId })).status).toBe(403);
  await server.sql('UPDATE invitations SET expires_at = now() WHERE user_id = $1', [userId]);
  const browser = new Browser();
  expect((await browser.accept(url)).problem).toMatch(/expired/);
  await browser.accept((await team.admin.rest('POST', '/invitations', { userId })).url);
  await server.sql('UPDATE keys SET session_until = now() WHERE user_id = $1', [userId]);
  expect(await browser.workspaces()).toMatch(/session has ended/);
});

test("a session works only from the server's own pages, and only on GraphQL", async () => {
  const browser = new Browser();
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
  const browser = new Browser();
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
