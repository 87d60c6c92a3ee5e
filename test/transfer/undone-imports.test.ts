import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { useSharedServer } from '../support/server.js';
import { countsOf, exported, importText } from '../support/transfer.js';

const server = useSharedServer();

const fileWith = (spec: string) => `Id,Title,Status,Spec,Comment\n1,Fire,Done,${spec},Cone 6\n2,Glaze,,${spec},Celadon`;

/** Each step is an import, or the undo of the step before. */
const STORIES = [
  ['import', 'undo'],
  ['import', 'undo', 'undo'],
  ['import', 'undo', 'import'],
  ['import', 'undo', 'import', 'undo'],
];
const CASES = STORIES.flatMap((story) => story.slice(1).map((_, kept) => ({ story, kept })));

test.each(CASES)('one undo takes $story back to after $kept of them', async ({ story, kept }) => {
  const team = await server.team();
  const importer = await team.key({ kind: 'full' });
  const cards = async () =>
    JSON.parse((await exported(team.admin, '/exports/cards?format=json'))['cards.json']).map(
      ({ updatedAt: _updatedAt, ...card }) => card,
    );
  let [last, since, before] = ['', '', []];
  for (const [index, step] of story.entries()) {
    if (index === kept) {
      before = await cards();
      // So that the last change to keep is in an earlier millisecond.
      await sleep(2);
      since = new Date().toISOString();
    }
    if (step === 'import') last = (await importText(importer, 'tasks.csv', fileWith('old'))).change;
    else last = (await importer.rest('POST', '/changes/undo', { id: last })).id;
  }

  await team.admin.rest('POST', '/changes/undo', { key: importer.keyId, since });
  expect(await cards()).toEqual(before);
  const again = await importText(importer, 'tasks.csv', fileWith('new'));
  expect(countsOf(again)).toEqual(
    before.length > 0 ? { card: { updated: 2 } } : { card: { created: 2 }, note: { created: 2 } },
  );
});
