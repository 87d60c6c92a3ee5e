import { describe, expect, test } from '@jest/globals';
import { Database } from '../../src/platform/index.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { useServer } from '../support/server.js';
import { onPostgres } from '../support/store.js';
import { importText } from '../support/transfer.js';

const server = useServer();

const CARDS = 1100;
const rows = Array.from({ length: CARDS }, (_, n) => `${n},Card ${n},Kiln ${Math.floor(n / 400)},glaze${n % 2}`);
const FILE = ['Id,Title,Area,Tags', ...rows].join('\n');

const unbuilt = () =>
  server.sql('SELECT indexrelid::regclass::text FROM pg_index WHERE NOT indisvalid OR NOT indisready');
const untilBuilt = () => eventually(async () => expect(await unbuilt()).toEqual([]));
const fileOfIndex = async () => (await server.sql(`SELECT pg_relation_filenode('slices_by_text') AS file`))[0].file;

slowTest('an import that doubles the cards is read rightly before and after their indexes are built', async () => {
  const { admin } = await server.team();
  await admin.rest('POST', '/slices', { title: 'Card 1099 of old', tags: ['glaze1'] });
  const total = async (query: string) => (await admin.rest('GET', `/slices?${query}`)).total;
  const totals = () => Promise.all(['query=1099', 'tag=glaze1', 'stage=needs_design'].map(total));
  const before = await fileOfIndex();
  const { counts } = await importText(admin, 'tasks.csv', FILE);
  expect(counts).toContainEqual(expect.objectContaining({ noun: 'area', created: 3 }));
  expect(await totals()).toEqual([2, CARDS / 2 + 1, CARDS + 1]);
  await untilBuilt();
  expect(await totals()).toEqual([2, CARDS / 2 + 1, CARDS + 1]);

  const built = await fileOfIndex();
  expect(built === before).toBe(onPostgres);
  expect((await importText(admin, 'tasks.csv', FILE)).change).toBeNull();
  await untilBuilt();
  expect(await fileOfIndex()).toEqual(built);
});

(onPostgres ? describe.skip : describe)('a deferred index', () => {
  const COUNT = 'EXECUTE count_pots';
  const addPot = (andThen = 'SELECT') => {
    const database = server.app.get(Database);
    return database.write(async (db) => {
      await db.run(`SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan; ${COUNT}`);
      await database.deferIndexes(db, 'pots', []);
      await db.run(`INSERT INTO pots VALUES ('blue'); ${andThen}`);
      return db.value(Number, COUNT);
    });
  };

  test('is left out of plans that were cached, and comes back at a rollback', async () => {
    await server.sql('CREATE TABLE pots (glaze text); CREATE INDEX pots_by_glaze ON pots (glaze)');
    await server.sql(`PREPARE count_pots AS SELECT count(*) FROM pots WHERE glaze = 'blue'`);
    await expect(addPot('SELECT 1 / 0')).rejects.toThrow('division by zero');
    expect(await unbuilt()).toEqual([]);
    expect(await addPot()).toBe(1);
    await untilBuilt();
    expect(await addPot()).toBe(2);
    await untilBuilt();
  });

  test('is built at the next start, if the server stopped first', async () => {
    await server.app.get(Database).deferred.stop();
    await addPot();
    expect(await unbuilt()).toHaveLength(1);
    await server.stop();
    await server.start(server.store);
    await untilBuilt();
  });
});
