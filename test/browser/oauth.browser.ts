import { expect, test } from '@jest/globals';
import { UnauthorizedError, type OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';
import { Client as SdkClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { newMap } from '../support/maps.js';
import { useServer } from '../support/server.js';
import { useStandIn } from '../support/stand-in.js';
import { expectAccessible, PASSWORD, useBrowser } from './support.js';

const server = useServer();
const browser = useBrowser();
const callback = useStandIn();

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
  expect(await listBoards()).toHaveLength(1);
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
