import { beforeAll, expect, test } from '@jest/globals';
import { Pruner, Settings } from '../src/platform/index.js';
import { Client } from './support/client.js';
import { newMap } from './support/maps.js';
import { askForConsent, authorize, CALLBACK, postForm, registerClient, VERIFIER } from './support/oauth.js';
import { useServer } from './support/server.js';
import { useStandIn } from './support/stand-in.js';
import type { Team } from './support/team.js';

const server = useServer();
const publisher = useStandIn();
let team: Team;
let client: { client_id: string };
beforeAll(async () => {
  team = await server.team();
  client = await registerClient(server.url);
});

const post = (path: string, form: Record<string, string>, headers = {}) => postForm(server.url, path, form, headers);
async function consent(choice = {}, asker = client) {
  const { returnTo } = await team.admin.rest('POST', `/consents/${await askForConsent(server.url, asker)}`, {
    allow: true,
    ...choice,
  });
  return Object.fromEntries(new URL(returnTo).searchParams);
}
const redeem = (code: string, more = {}, headers = {}) =>
  post(
    'token',
    {
      grant_type: 'authorization_code',
      client_id: client.client_id,
      code,
      code_verifier: VERIFIER,
      redirect_uri: CALLBACK,
      ...more,
    },
    headers,
  );
const refresh = ({ refresh_token }, more = {}) =>
  post('token', { grant_type: 'refresh_token', client_id: client.client_id, refresh_token, ...more });
const connect = async (choice = {}) => redeem((await consent(choice)).code);
const as = ({ access_token }) => new Client(server.url, access_token);
const outlastGrace = () => server.sql(`UPDATE oauth_tokens SET retires_at = retires_at - interval '5 minutes'`);
const statusOf = async (tokens) =>
  (await as(tokens).http('POST', '/mcp', { jsonrpc: '2.0', id: 1, method: 'ping' })).status;

test('a 401 from MCP leads to both documents, which need no token and come with or without /mcp', async () => {
  const challenge = (await fetch(`${server.url}/mcp`, { method: 'POST' })).headers.get('www-authenticate');
  const stale = await new Client(server.url, 'stale').http('POST', '/mcp', {});
  expect(stale.headers.get('www-authenticate')).toBe(`${challenge}, error="invalid_token"`);
  expect(challenge).toContain(`resource_metadata="${server.url}/.well-known/oauth-protected-resource/mcp"`);
  for (const suffix of ['', '/mcp']) {
    const read = async (name) => (await fetch(`${server.url}/.well-known/oauth-${name}${suffix}`)).json();
    expect(await read('protected-resource')).toMatchObject({
      resource: `${server.url}/mcp`,
      authorization_servers: [server.url],
    });
    expect(await read('authorization-server')).toMatchObject({
      issuer: server.url,
      code_challenge_methods_supported: ['S256'],
    });
  }
});

test("a connection has an assistant key's rights and the limits that were chosen, on MCP alone", async () => {
  const map = await newMap(team.admin);
  const answer = await consent({ readOnly: true, boardId: map.boardId });
  expect(answer).toMatchObject({ state: 'a b&c', iss: server.url });
  const tokens = await redeem(answer.code, { resource: `${server.url}/mcp?toolsets=maps` });
  expect(await as(tokens).text('get_board', { boardId: map.boardId })).toContain('Garden');
  expect(await as(tokens).refusal('delete_block', { id: map.ids.pond })).toMatch(/read-only/);
  expect(await as(tokens).refusal('list_slices')).toMatch(/narrowed/);
  expect((await as(tokens).request('GET', '/me')).status).toBe(401);
  expect(await statusOf({ access_token: tokens.refresh_token })).toBe(401);
  expect((await team.admin.tool('list_agents')).agents).toMatchObject([{ name: 'Scribe', kind: 'connection' }]);
  expect(JSON.stringify(await server.sql('SELECT * FROM oauth_tokens'))).not.toContain(tokens.refresh_token);
});

test('only a person answers a request, and only once', async () => {
  const id = await askForConsent(server.url, client);
  expect((await (await team.key()).request('POST', `/consents/${id}`, { allow: true })).status).toBe(403);
  expect((await team.admin.rest('POST', `/consents/${id}`, { allow: false })).returnTo).toMatch(
    /\?error=access_denied&state=/,
  );
  expect((await team.admin.request('POST', `/consents/${id}`, { allow: true })).status).toBe(422);
});

test('a callback on this machine may take any port; another host or path is refused without a redirect', async () => {
  expect(await askForConsent(server.url, client, { redirect_uri: 'http://localhost:53211/callback' })).toBeTruthy();
  for (const redirect_uri of [
    'http://localhost/other',
    'http://127.0.0.1/callback',
    'https://example.com/callback',
    'http://localhost@example.com/callback',
  ]) {
    const { status, headers } = await authorize(server.url, client, { redirect_uri });
    expect([status, headers.get('location')]).toEqual([400, null]);
  }
  for (const unsafe of ['javascript:alert(1)', 'http://example.com/callback', 'https://example.com/#token']) {
    expect((await registerClient(server.url, { redirect_uris: [unsafe] })).error).toBe('invalid_redirect_uri');
  }
  expect((await registerClient(server.url, { redirect_uris: ['cursor://assistant/callback'] })).client_id).toBeTruthy();
});

test.each([
  [{ code_challenge: '' }, 'invalid_request'],
  [{ code_challenge_method: 'plain' }, 'invalid_request'],
  [{ resource: 'https://example.com/mcp' }, 'invalid_target'],
])('asking with %j is sent back as %s', async (wrong, error) => {
  expect((await authorize(server.url, client, wrong)).headers.get('location')).toContain(`${CALLBACK}?error=${error}`);
});

test('a faulty request never sends the browser to another site', async () => {
  const redirect_uri = 'https://example.com/callback';
  const hosted = await registerClient(server.url, { redirect_uris: [redirect_uri] });
  const response = await authorize(server.url, hosted, { redirect_uri, code_challenge: '' });
  expect([response.status, response.headers.get('location')]).toEqual([400, null]);
  expect(await response.text()).toContain('code_challenge');
});

test('a body that is too large is told the limit of these routes', async () => {
  expect((await registerClient(server.url, { logo_uri: 'x'.repeat(70_000) })).error_description).toContain('64 KB');
});

test('CORS is for pages on loopback, and for the routes of an MCP client alone', async () => {
  async function preflight(path: string, origin: string) {
    const asking = { origin, 'access-control-request-method': 'POST' };
    const { status, headers } = await fetch(server.url + path, { method: 'OPTIONS', headers: asking });
    return [status, headers.get('access-control-allow-origin'), headers.get('access-control-allow-credentials')];
  }
  const local = 'http://localhost:6274';
  for (const path of ['/mcp?toolsets=maps', '/oauth/token', '/.well-known/oauth-protected-resource/mcp']) {
    expect(await preflight(path, local)).toEqual([204, local, null]);
    expect(await preflight(path, 'https://example.com')).toEqual([403, null, null]);
  }
  for (const path of ['/graphql', '/graphql/session', '/api/v1/me', '/oauth/authorize']) {
    expect(await preflight(path, local)).toEqual([404, null, null]);
  }
});

test('a code needs its verifier and client and no other callback or resource, and a second use with them ends the connection', async () => {
  const stranger = await registerClient(server.url);
  for (const wrong of [
    { code_verifier: `${VERIFIER}x` },
    { code_verifier: '' },
    { redirect_uri: `${CALLBACK}2` },
    { client_id: stranger.client_id },
    { resource: 'https://example.com/mcp' },
  ]) {
    expect(await redeem((await consent()).code, wrong)).toEqual({
      error: expect.stringMatching(/^invalid_/),
      error_description: expect.any(String),
    });
  }
  const { code } = await consent();
  const tokens = await redeem(code, { redirect_uri: '' });
  expect((await redeem(code, { code_verifier: `${VERIFIER}x` })).error).toBe('invalid_grant');
  expect(await statusOf(tokens)).toBe(200);
  expect((await redeem(code)).error).toBe('invalid_grant');
  expect(await statusOf(tokens)).toBe(401);
});

test('refresh tokens rotate, and using an old one ends the connection', async () => {
  const first = await connect();
  await server.sql(`UPDATE oauth_tokens SET expires_at = now() WHERE kind = 'access'`);
  expect(await statusOf(first)).toBe(401);
  const second = await refresh(first, { scope: 'anything' });
  expect(await statusOf(second)).toBe(200);
  await outlastGrace();
  expect((await refresh(first)).error).toBe('invalid_grant');
  expect([await statusOf(second), (await refresh(second)).error]).toEqual([401, 'invalid_grant']);
});

test('a client may refresh several times at once, or again after a lost reply, and go on with any one answer', async () => {
  for (const kept of [0, 1, 2, 3]) {
    const first = await connect();
    const answers = [...(await Promise.all([first, first, first].map((same) => refresh(same)))), await refresh(first)];
    expect(await Promise.all(answers.map(statusOf))).toEqual([200, 200, 200, 200]);
    await outlastGrace();
    expect(await statusOf(await refresh(answers[kept]))).toBe(200);
  }
});

test('two holders of one refresh token cannot both go on', async () => {
  const first = await connect();
  const [one, other] = [await refresh(first), await refresh(first)];
  const next = await refresh(one);
  await outlastGrace();
  expect([(await refresh(other)).error, await statusOf(next)]).toEqual(['invalid_grant', 401]);
});

test('a client can give its connection up, and one whose tokens have all expired is revoked', async () => {
  const tokens = await connect();
  await post('revoke', { token: tokens.refresh_token });
  expect(await statusOf(tokens)).toBe(401);
  await connect();
  await server.sql('UPDATE oauth_tokens SET expires_at = now()');
  await server.app.get(Pruner).prune();
  expect((await team.admin.tool('list_agents')).agents.filter(({ kind }) => kind === 'connection')).toEqual([]);
});

test('a client that was given a secret must show it', async () => {
  const own = await registerClient(server.url, { token_endpoint_auth_method: 'client_secret_basic' });
  const { code } = await consent({}, own);
  expect((await redeem(code, { client_id: own.client_id })).error).toBe('invalid_client');
  const authorization = `Basic ${btoa(`${own.client_id}:${own.client_secret}`)}`;
  expect(await statusOf(await redeem(code, { client_id: own.client_id }, { authorization }))).toBe(200);
});

test('a client may be known by its metadata document, which is fetched through the address guard', async () => {
  const client_id = `${publisher.url}/client.json`;
  const serve = (document) => (publisher.answer = (response) => response.end(JSON.stringify(document)));
  const objection = async (id = client_id) => (await authorize(server.url, { client_id: id })).text();
  expect(await objection(client_id.replace('http:', 'https:'))).toMatch(/private/);
  expect(publisher.requests).toEqual([]);

  Object.assign(server.app.get(Settings), { allowPrivateAddresses: true });
  serve({ client_id: 'https://example.com/client.json', redirect_uris: [CALLBACK] });
  expect(await objection()).toMatch(/another client_id/);
  serve({ client_id, redirect_uris: [CALLBACK], padding: 'x'.repeat(30_000) });
  expect(await objection()).toMatch(/longer than/);
  publisher.answer = (response) => response.writeHead(302, { location: `${publisher.url}/moved.json` }).end();
  expect(await objection()).toMatch(/answered 302/);
  publisher.answer = (response) => response.end('<html>');
  expect(await objection()).toMatch(/not JSON/);
  serve(null);
  expect(await objection()).toMatch(/another client_id/);
  serve({ client_id });
  expect(await objection()).toMatch(/redirect_uris/);
  serve({ client_id, client_name: 'Published', redirect_uris: [CALLBACK] });
  const asked = await team.admin.rest('GET', `/consents/${await askForConsent(server.url, { client_id })}`);
  expect(asked).toMatchObject({ clientName: 'Published', publisher: new URL(client_id).host });
  expect(await statusOf(await redeem((await consent({}, { client_id })).code, { client_id }))).toBe(200);

  serve({ client_id, redirect_uris: [`${CALLBACK}/moved`] });
  expect(await askForConsent(server.url, { client_id })).toBeTruthy();
  await server.sql(`UPDATE oauth_clients SET saved_at = now() - interval '10 minutes'`);
  expect(await objection()).toMatch(/not one that this client registered/);
});

test('a public address with capitals or the default port still names the resource that clients ask for', async () => {
  Object.assign(server.app.get(Settings), { publicUrl: 'https://Plans.example:443' });
  expect(await askForConsent(server.url, client, { resource: 'https://plans.example/mcp' })).toBeTruthy();
  Object.assign(server.app.get(Settings), { publicUrl: undefined });
});
