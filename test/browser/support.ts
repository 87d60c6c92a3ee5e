import { execFileSync } from 'node:child_process';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import axe from 'axe-core';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';
import type { Client } from '../support/client.js';

export const PASSWORD = 'correct horse battery';

// Left to itself, Chromium calls its maker's servers.
const QUIET = [
  '--disable-quic',
  '--disable-background-networking',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** One Chromium for the calling file. A test fails if a page throws, breaks the security policy or calls another host. */
export function useBrowser() {
  let browser: Browser;
  let complaints: string[] = [];
  beforeAll(async () => {
    const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
    browser = await chromium.launch({ executablePath, args: QUIET });
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    const found = complaints;
    complaints = [];
    if (found.length > 0) throw new Error(found.join('\n'));
  });
  afterAll(() => browser.close());

  /** A page with no session. */
  async function visitor(url: string, options: BrowserContextOptions = {}) {
    const page = await browser.newPage({ baseURL: url, reducedMotion: 'reduce', ...options });
    page.setDefaultTimeout(20_000);
    page.on('pageerror', (error) => complaints.push(error.stack));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && complaints.push(message.text()));
    page.on(
      'request',
      (request) => /^(data:|blob:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || complaints.push(request.url()),
    );
    return page;
  }

  /** A page of the workspace, such as `cards`, signed in as the person whose full key the client has. */
  async function open(person: Client, path = '', options: BrowserContextOptions = {}) {
    const page = await visitor(person.url, options);
    const token = new URL((await person.rest('POST', '/invitations', {})).url).hash.slice(1);
    const query = `mutation { acceptInvitation(token: "${token}", password: "${PASSWORD}") { workspace } }`;
    const headers = { origin: person.url, 'throughline-workspace': '' };
    const { data } = await (await page.request.post('/graphql/session', { headers, data: { query } })).json();
    await page.goto(`/w/${data.acceptInvitation.workspace}/${path}`);
    return page;
  }
  return { visitor, open };
}

/** axe finds nothing serious on the page as it stands, in either theme. */
export async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor();
    const { violations } = (await page.evaluate('axe.run({ resultTypes: ["violations"] })')) as axe.AxeResults;
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
}
