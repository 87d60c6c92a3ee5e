import { expect, test } from '@jest/globals';
import { Database } from '../../src/platform/index.js';
import { useServer } from '../support/server.js';
import { importText } from '../support/transfer.js';

const server = useServer();

const CARDS = 200;
const rows = Array.from(
  { length: CARDS },
  (_, n) => `${n},Card ${n},Kiln,Done,Fired,${n === 1 ? 0 : ''},${'glaze '.repeat(30)}`,
);
const FILE = ['Id,Title,Area,Status,Notes,Parent,Spec', ...rows].join('\n');

const schema = () =>
  server.sql(`SELECT relname, reloptions::text, ARRAY(SELECT tgname::text || tgenabled::text FROM pg_trigger WHERE tgrelid = c.oid ORDER BY 1)
              FROM pg_class c WHERE relnamespace = 'public'::regnamespace ORDER BY 1`);

test('a write in bulk keeps the foreign keys, and leaves the schema as it was', async () => {
  const { admin } = await server.team();
  const undo = (id: string) => admin.request('POST', '/changes/undo', { id });
  const found = async () => (await admin.rest('GET', '/slices?query=glaze')).total;
  const before = await schema();
  const { change } = await importText(admin, 'tasks.csv', FILE);
  expect(await found()).toBe(CARDS);

  const { id } = (await admin.rest('GET', '/slices?limit=3')).slices.at(-1);
  await server.sql('CREATE TABLE pins (slice_id integer REFERENCES slices)');
  await server.sql('INSERT INTO pins VALUES ($1)', [id]);
  const refused = await undo(change).finally(() => server.sql('DROP TABLE pins'));
  expect(refused.body.detail).toContain('has something newer depending on it');

  await server.sql('CREATE TABLE pins (slice_id integer REFERENCES slices DEFERRABLE INITIALLY DEFERRED)');
  await server.sql('INSERT INTO pins VALUES ($1)', [id]);
  const database = server.app.get(Database);
  const removal = `DELETE FROM slice_activity WHERE slice_id = ${id}; DELETE FROM slices WHERE id = ${id}`;
  const removing = database.write((db) => database.keepingKeysInBulk(db, 'DELETE', ['slices'], () => db.run(removal)));
  await expect(removing.finally(() => server.sql('DROP TABLE pins'))).rejects.toThrow(/foreign.key/);

  const undone = await undo(change);
  expect(undone.body).toMatchObject({ undone: 1 });
  expect(await server.sql('SELECT FROM imported_cards WHERE slice_id = $1', [id])).toEqual([]);
  expect(await found()).toBe(0);
  await undo(undone.body.id);
  expect(await found()).toBe(CARDS);
  expect((await importText(admin, 'tasks.csv', FILE)).change).toBeNull();
  expect(await schema()).toEqual(before);
});

test.each([
  ['an area', 'area_id'],
  ['a parent, whose key is deferred', 'parent_id'],
])('cards that are added in bulk cannot name %s that is not there', async (_what, column) => {
  const { admin } = await server.team();
  const { id } = await admin.rest('POST', '/slices', { title: 'Wedge the clay' });
  const database = server.app.get(Database);
  const addCopy = (number: number, named: number | null) =>
    database.write((db) =>
      database.keepingKeysInBulk(db, 'INSERT', ['slices'], () =>
        db.run(
          `INSERT INTO slices (workspace_id, number, rank, title, creator_id, ${column})
           SELECT workspace_id, $2, rank, title, creator_id, $3 FROM slices WHERE id = $1`,
          [id, number, named],
        ),
      ),
    );
  const before = await schema();
  expect(await addCopy(2, null)).toBe(1);
  await expect(addCopy(3, -1)).rejects.toThrow(/foreign.key/);
  expect(await schema()).toEqual(before);
});

test('history has the same columns of a card, whether it came and went alone or among many', async () => {
  const columnsOf = async (cards: number) => {
    const { admin } = await server.team();
    const { change } = await importText(admin, 'tasks.csv', FILE.split('\n', cards + 1).join('\n'));
    const undo = await admin.rest('POST', '/changes/undo', { id: change });
    return server.sql(
      `SELECT DISTINCT after IS NULL AS is_deletion, ARRAY(SELECT jsonb_object_keys(row_key)) AS key,
              ARRAY(SELECT jsonb_object_keys(coalesce(before, after))) AS columns
       FROM change_entries WHERE change_id = ANY($1) AND table_name = 'slices' AND (before IS NULL OR after IS NULL) ORDER BY 1`,
      [[change, undo.id]],
    );
  };
  const alone = await columnsOf(1);
  expect(alone).toHaveLength(2);
  expect(await columnsOf(CARDS)).toEqual(alone);
});
