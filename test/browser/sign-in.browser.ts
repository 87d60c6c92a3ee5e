import { expect, test } from '@jest/globals';
import { OperatorService } from '../../src/modules/identity/index.js';
import { eventually } from '../support/eventually.js';
import { newMap } from '../support/maps.js';
import { useServer } from '../support/server.js';
import { expectAccessible, PASSWORD, useBrowser } from './support.js';

const server = useServer();
const browser = useBrowser();

test('the first link sets a password once, and signing in leads back to the page that was asked for', async () => {
  const link = await server.app.get(OperatorService).issueLink();
  const page = await browser.visitor(server.url);
  await page.goto(link);
  await page.getByLabel('Email').fill('Me@Example.com');
  await page.getByLabel('Password').fill(PASSWORD);
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Default' }).click();
  expect(await page.evaluate('document.cookie')).toBe('');
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await page.waitForURL('/sign-in');

  await page.goto(link);
  await page.getByText('This link does not work').waitFor();
  await page.goto('/w/default/cards');
  await page.getByLabel('Email').fill('me@example.com');
  await page.getByLabel('Password').fill('not the password');
  await page.keyboard.press('Enter');
  await page.getByText('do not match').waitFor();
  await expectAccessible(page);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.waitForURL('/w/default/cards');
});

test('the switcher starts a workspace and goes between them', async () => {
  const team = await server.team();
  const page = await browser.open(team.admin);
  await page.getByRole('button', { name: team.slug }).click();
  await page.getByRole('menuitem', { name: 'New workspace' }).click();
  await page.getByLabel('Name').fill('Second');
  await page.getByLabel('Slug').fill('second');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Second' }).click();
  await page.getByRole('menuitem', { name: team.slug }).click();
  await page.getByRole('button', { name: team.slug }).waitFor();
  expect(new URL(page.url()).pathname).toBe(`/w/${team.slug}`);
});

test('a page catches up on what happened while its connection was lost', async () => {
  const { admin } = await server.team();
  const { boardId } = await newMap(admin);
  const page = await browser.open(admin);
  const sockets = [];
  let isCut = false;
  await page.routeWebSocket('/graphql', (socket) => (isCut ? socket.close() : sockets.push(socket.connectToServer())));
  await page.reload();
  await admin.rest('PATCH', `/boards/${boardId}`, { name: 'Before', pinned: true });
  const sidebar = page.getByRole('navigation', { name: 'Workspace' });
  await sidebar.getByText('Before').waitFor();

  isCut = true;
  await eventually(() => expect(sockets).not.toEqual([]));
  await Promise.all(sockets.map((socket) => socket.close()));
  await page.getByText('Reconnecting').waitFor();
  await admin.rest('PATCH', `/boards/${boardId}`, { name: 'Meanwhile' });
  isCut = false;
  await sidebar.getByText('Meanwhile').waitFor();
});

test('Cmd-K finds a block by keyboard, and opens its map', async () => {
  const { admin } = await server.team();
  const { boardId, ids } = await newMap(admin);
  const page = await browser.open(admin);
  await page.getByRole('button', { name: 'Search' }).waitFor();
  await page.keyboard.press('ControlOrMeta+k');
  await page.getByRole('combobox').fill('oak');
  await page.getByRole('option', { name: /Beds/, selected: true }).waitFor();
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await page.waitForURL(`**/maps/${boardId}?block=${ids.beds}`);
});

test('the first load is under 300 KB of compressed script', async () => {
  const page = await browser.open((await server.team()).admin);
  await page.getByRole('heading', { level: 1 }).waitFor();
  const scripts = await page.evaluate(() =>
    performance
      .getEntriesByType('resource')
      .flatMap((entry: any) => (entry.name.endsWith('.js') ? entry.encodedBodySize : [])),
  );
  expect(scripts.length).toBeGreaterThan(0);
  expect(scripts.reduce((sum, size) => sum + size)).toBeLessThan(300_000);
});
