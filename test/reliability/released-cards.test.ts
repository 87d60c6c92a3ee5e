// The backup was taken by release 0.1.0, after it had imported FIRST and then SECOND as tasks.csv, made the card "Draft"
// and renamed it "Edited", and made the card "Deleted" and undone that.
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Client } from '../support/client.js';
import { describeSlow } from '../support/depth.js';
import { useInstallations } from '../support/process.js';
import { TestServer } from '../support/server.js';
import { countsOf, importText } from '../support/transfer.js';

const BACKUP = fileURLToPath(new URL('../fixtures/cards-schema-26.jsonl.gz', import.meta.url));
const KEY = 'a-throwaway-key-of-the-released-cards';
const HEADER = 'ID,Title,Spec,Area,Tags,Blocked by,Notes,Priority\n';
const FIRST = `${HEADER}1,Mix,By hand,Clay,a,,,High\n2,Fire,Slowly,Kiln,,,,Low\n3,Cool,,Kiln,,,,`;
const SECOND = `${HEADER}1,Mix well,By hand,Kiln,a,,,High\n2,Fire,Quickly,Kiln,b,1,Mind the door,Low\n3,Cool,,Kiln,,,,`;

describeSlow('cards that the released version wrote', () => {
  const server = new TestServer();
  afterAll(() => server.stop());
  const newInstallation = useInstallations();
  let owner: Client;
  let changes: Record<string, string>;

  const undo = async (id: string) => (await owner.rest('POST', '/changes/undo', { id })).id;
  const card = (number: number) => owner.rest('GET', `/slices/${number}`);
  const load = (content: string, options = {}) => importText(owner, 'tasks.csv', content, options);

  beforeAll(async () => {
    const installation = await newInstallation({ migrated: false });
    await installation.output(['restore', BACKUP]);
    await server.start(installation.store, { THROUGHLINE_SECRET: 'a-throwaway-secret-of-the-released-cards' });
    owner = new Client(server.url, KEY);
    const ids = (await owner.rest('GET', '/changes')).changes.map(({ id }) => id);
    const [deletion, , rename, creation, second, first] = ids;
    changes = { deletion, rename, creation, second, first };
  });

  test('name the key behind their activity, as history knows it', async () => {
    const { key } = await owner.rest('GET', '/me');
    const actor = { keyId: key.id, keyName: key.name };
    expect((await owner.rest('GET', '/slices/4/activity')).activity).toMatchObject([{ actor }, { actor }]);
  });

  test('are known to their file, and take its changes unless edited here', async () => {
    // That version kept a priority as text, which now moves to its field.
    expect(await card(1)).toMatchObject({ priority: 'normal', constraints: expect.stringContaining('Priority: High') });
    const same = await load(SECOND);
    expect([countsOf(same).card, same.remarks]).toEqual([{ updated: 2, unchanged: 1 }, []]);
    expect(await card(1)).toMatchObject({ priority: 'high', constraints: '' });
    await undo(same.change);

    await owner.rest('PATCH', '/slices/2', { spec: 'Mine' });
    const { remarks, change } = await load(SECOND.replace('Mix well', 'Knead').replace('Quickly', 'Twice'));
    expect(remarks).toMatchObject([{ text: expect.stringMatching(/-2 keeps its spec, as edited here/) }]);
    expect(await card(1)).toMatchObject({ title: 'Knead' });
    await undo(change);
    await owner.rest('PATCH', '/slices/2', { spec: 'Quickly' });
  });

  test('have their imports undone, with the records of what was imported', async () => {
    await undo(changes.second);
    expect(await card(1)).toMatchObject({ title: 'Mix', areaName: 'Clay' });
    expect(await card(2)).toMatchObject({ spec: 'Slowly', tags: [], blockedBy: [] });
    expect((await load(FIRST, { dryRun: true })).remarks).toEqual([]);
    // Had the records stayed as the second import left them, the cards would count as edited here.
    const again = await load(SECOND);
    expect([again.remarks, countsOf(again).note]).toEqual([[], { created: 1 }]);
    expect(await card(2)).toMatchObject({ spec: 'Quickly', tags: ['b'] });
    await undo(again.change);

    const removal = await undo(changes.first);
    expect((await owner.rest('GET', '/slices')).slices).toMatchObject([{ title: 'Edited' }]);
    await undo(removal);
    expect(countsOf(await load(FIRST, { dryRun: true })).card.created).toBeUndefined();
  });

  test('keep a later priority through the undo of an old change', async () => {
    await owner.rest('PATCH', '/slices/4', { priority: 'urgent' });
    const [prioritising] = (await owner.rest('GET', '/changes')).changes;
    await undo(changes.rename);
    expect(await card(4)).toMatchObject({ title: 'Draft', priority: 'urgent' });
    const { body } = await owner.request('POST', '/changes/undo', { id: changes.creation });
    expect(body).toMatchObject({
      detail: expect.stringContaining('had its priority changed'),
      laterChanges: [prioritising.id],
    });
    await undo(prioritising.id);
    await undo(changes.creation);
    expect((await owner.request('GET', '/slices/4')).status).toBe(404);
  });

  test('come back with the normal priority', async () => {
    await undo(changes.deletion);
    expect(await card(5)).toMatchObject({ title: 'Deleted', priority: 'normal' });
  });
});
