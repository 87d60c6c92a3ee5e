import { expect, test } from '@jest/globals';
import { UnauthorizedError, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { newMap } from '../support/maps.js';
import { askForConsent, CALLBACK, registerClient } from '../support/oauth.js';
import { useServer } from '../support/server.js';
import { useStandIn } from '../support/stand-in.js';
import { expectAccessible, PASSWORD, useBrowser } from './support.js';

const server = useServer({ THROUGHLINE_ALLOW_PRIVATE_ADDRESSES: 'true' });
const browser = useBrowser();
const callback = useStandIn();
const publisher = useStandIn();

/** What an assistant's host program remembers between calls. */
function newProvider() {
  const kept: Record<string, any> = {};
  const provider: OAuthClientProvider = {
    redirectUrl: `${callback.url}/callback`,
    clientMetadata: {
      client_name: 'Scribe',
      redirect_uris: ['http://127.0.0.1/callback'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    redirectToAuthorization: (url) => void (kept.signInAt = url.href),
    invalidateCredentials: (scope) => void delete kept[scope],
  };
  return { provider, kept };
}

test('the official client, given only the URL, connects through the consent page, refreshes, and is refused once revoked', async () => {
  const { admin, adminEmail, slug } = await server.team();
  const { boardId } = await newMap(admin);
  await admin.rest('PATCH', `/boards/${boardId}`, { name: 'Garden' });
  await newMap(admin);
  const { provider, kept } = newProvider();
  const transport = () => new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { authProvider: provider });
  const first = transport();
  await expect(new SdkClient({ name: 'test', version: '1' }).connect(first)).rejects.toThrow(UnauthorizedError);

  const page = await browser.open(admin);
  await page.context().clearCookies();
  await page.goto(kept.signInAt);
  await page.getByLabel('Email').fill(adminEmail);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: 'Connect “Scribe”?' }).waitFor();
  await page.getByLabel('It reaches').selectOption({ label: 'Only the map “Garden”' });
  await page.getByLabel('Read only').check();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Allow' }).click();
  await page.waitForURL(`${callback.url}/callback?**`);
  await first.finishAuth(new URL(page.url()).searchParams.get('code'));

  const client = new SdkClient({ name: 'test', version: '1' });
  await client.connect(transport());
  const listBoards = async () => JSON.parse((await client.callTool({ name: 'list_boards' })).content[0].text).boards;
  expect(await listBoards()).toMatchObject([{ name: 'Garden' }]);
  expect((await client.listTools()).tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);

  const { refresh_token } = kept.tokens;
  await server.sql(`UPDATE oauth_tokens SET expires_at = now() WHERE kind = 'access'`);
  // Each call that meets the expired token refreshes for itself.
  expect(await Promise.all([listBoards(), listBoards(), listBoards()])).toMatchObject([[{}], [{}], [{}]]);
  expect(kept.tokens.refresh_token).not.toBe(refresh_token);

  await page.goto(`/w/${slug}/settings/keys`);
  const row = page.getByRole('listitem').filter({ hasText: 'Scribe' });
  await row.getByText('Connection').waitFor();
  await row.getByRole('button', { name: /Revoke/ }).click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /Revoke/ })
    .click();
  await row.waitFor({ state: 'detached' });
  await expect(listBoards()).rejects.toThrow(UnauthorizedError);
  await client.close();
});

test('the consent page says where access goes, and how far the name can be believed', async () => {
  const page = await browser.open((await server.team()).admin);
  async function noticeFor(client, redirect_uri: string) {
    await page.goto(`/consent?request=${await askForConsent(server.url, client, { redirect_uri })}`);
    return page.getByText('Access goes to').innerText();
  }
  const hosted = 'HTTPS://scribe.example/callback';
  expect(await noticeFor(await registerClient(server.url, { redirect_uris: [hosted] }), hosted)).toContain(
    'chose that name itself. Access goes to scribe.example.',
  );

  const published = { client_id: `${publisher.url}/client.json`, redirect_uris: [hosted, CALLBACK] };
  publisher.answer = (response) => response.end(JSON.stringify(published));
  expect(await noticeFor(published, hosted)).toContain(`published by ${new URL(publisher.url).host}. Access`);
  expect(await noticeFor(published, CALLBACK)).toContain('any program on this computer can claim it');
});

test('a client in a page on loopback can discover, register and call', async () => {
  const page = await browser.visitor(callback.url);
  callback.answer = (response) => response.setHeader('content-type', 'text/html').end();
  await page.goto('/');
  const { secret } = await (await server.team()).admin.rest('POST', '/keys', { name: 'Page' });
  const statuses = await page.evaluate(
    async ([url, key]) => {
      const read = async (address) => (await fetch(address, { headers: { 'mcp-protocol-version': '' } })).json() as any;
      const post = (address, body, more = {}) =>
        fetch(address, {
          method: 'POST',
          headers: { 'content-type': 'application/json', ...more },
          body: JSON.stringify(body),
        });
      const ping = { jsonrpc: '2.0', id: 1, method: 'ping' };
      const challenge = (await post(url, ping)).headers.get('www-authenticate');
      const [issuer] = (await read(/resource_metadata="(.*?)"/.exec(challenge)[1])).authorization_servers;
      const { registration_endpoint } = await read(`${issuer}/.well-known/oauth-authorization-server`);
      const registered = await post(registration_endpoint, { redirect_uris: ['http://localhost/callback'] });
      return [registered.status, (await post(url, ping, { authorization: `Bearer ${key}` })).status];
    },
    [`${server.url}/mcp`, secret],
  );
  expect(statuses).toEqual([201, 200]);
});
