import { beforeEach, expect, test } from '@jest/globals';
import type { Client } from '../support/client.js';
import { useSharedServer } from '../support/server.js';
import { countsOf, importRefusal, importText } from '../support/transfer.js';

const server = useSharedServer();
let admin: Client;

const POTTERY = 'Id,Title,Spec\n1,Mix,By hand\n2,Fire,\n3,Cool,';
const GARDEN = 'Id,Title,Spec\n1,Dig,Deep\n2,Sow,\n3,Cool,\n4,Water,';
const load = async (text: string, options = {}) => countsOf(await importText(admin, 'tasks.csv', text, options)).card;
const cards = async () => (await admin.rest('GET', '/slices')).slices;

beforeEach(async () => {
  ({ admin } = await server.team());
  await load(POTTERY);
});

test.each([false, true])('an unrelated file with the same name and ids is refused (dry run: %s)', async (dryRun) => {
  const refusal = await importRefusal(admin, 'tasks.csv', GARDEN, { dryRun });
  expect(refusal).toMatch(/line 2: .*overwrite 2 cards.*"Dig" would replace \w+-1, "Mix".*`list`.*`overwrite`/);
  expect((await cards()).map(({ title }) => title)).toEqual(['Mix', 'Fire', 'Cool']);
});

test('under a list of its own it is kept apart, and known again without one', async () => {
  expect(await load(GARDEN, { list: 'Garden' })).toEqual({ created: 4 });
  expect(await load(GARDEN)).toEqual({ unchanged: 4 });
  expect(await load(POTTERY)).toEqual({ unchanged: 3 });
});

test('once confirmed, it updates the cards', async () => {
  expect(await load(GARDEN, { overwrite: true })).toEqual({ created: 1, updated: 2, unchanged: 1 });
});

test('a file is still known after edits on either side', async () => {
  for (const { ref } of await cards()) await admin.rest('PATCH', `/slices/${ref}`, { title: `Mine ${ref}` });
  expect(await load('Id,Title,Spec\n1,Knead,By hand\n2,Fire,Slowly\n3,Chill,')).toMatchObject({ updated: 1 });
});
