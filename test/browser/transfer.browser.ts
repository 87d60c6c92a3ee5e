import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { strFromU8, unzipSync } from 'fflate';
import { useServer } from '../support/server.js';
import { expectAccessible, useBrowser } from './support.js';

const server = useServer();
const browser = useBrowser();

test('a dropped file is previewed, imported on confirmation and exported again, beside one that is refused', async () => {
  const { admin } = await server.team();
  const page = await browser.open(admin, 'settings/data');
  await page.getByText('Jira').waitFor();
  const dataTransfer = await page.evaluateHandle(() => {
    const dragged = new DataTransfer();
    dragged.items.add(new File(['Title;Status\nDig the pond;Done\nPlant reeds;To do\n'], 'garden.csv'));
    dragged.items.add(new File(['<opml>\n<body>\n</opml>'], 'broken.opml'));
    return dragged;
  });
  await page.getByText('Drop files').dispatchEvent('drop', { dataTransfer });

  await page
    .getByRole('group', { name: 'broken.opml' })
    .getByText(/line 3/)
    .waitFor();
  const good = page.getByRole('group', { name: 'garden.csv' });
  await good.getByText('Dig the pond').waitFor();
  await expectAccessible(page);
  expect((await admin.rest('GET', '/slices')).total).toBe(0);
  await good.getByRole('button', { name: 'Import' }).click();
  await good.getByText('Imported').waitFor();
  expect((await admin.rest('GET', '/slices')).total).toBe(2);

  await page.getByRole('button', { name: 'Export cards' }).click();
  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Download' }).click(),
  ]);
  expect(readFileSync(await saved.path(), 'utf8')).toContain('Plant reeds');
  await good.getByRole('button', { name: 'Undo' }).click();
  await page.getByText('Undone.', { exact: true }).waitFor();
  expect((await admin.rest('GET', '/slices')).total).toBe(0);
});

test('a folder of notes goes in, and comes out as an archive', async () => {
  const folder = join(server.store.env.THROUGHLINE_DATA_DIR, 'notes');
  mkdirSync(join(folder, 'deep'), { recursive: true });
  writeFileSync(join(folder, 'Pond.md'), 'Fed by the [[Pump]].');
  writeFileSync(join(folder, 'deep/Pump.md'), 'Runs on sunlight.');
  writeFileSync(join(folder, 'photo.png'), Buffer.of(0x89, 0));
  const page = await browser.open((await server.team()).admin, 'settings/data');
  await page.getByText('Jira').waitFor();
  await page.getByLabel('Folder', { exact: true }).setInputFiles(folder);
  await page.getByRole('button', { name: 'Import', exact: true }).click();
  await page.getByText('Imported', { exact: true }).waitFor();

  const [saved] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('button', { name: 'Export knowledge' }).click(),
  ]);
  const texts = Object.values(unzipSync(readFileSync(await saved.path()))).map((bytes) => strFromU8(bytes));
  expect(texts.join('')).toContain('Runs on sunlight.');
});
