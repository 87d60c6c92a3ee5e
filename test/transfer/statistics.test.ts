import { describe, expect, test } from '@jest/globals';
import { useServer } from '../support/server.js';
import { onPostgres } from '../support/store.js';
import { importText } from '../support/transfer.js';

const fileOf = (cards: number, name: string) =>
  ['Id,Title,Spec', ...Array.from({ length: cards }, (_, n) => `${name}${n},Card ${n},${'glaze '.repeat(6)}`)].join(
    '\n',
  );

(onPostgres ? describe : describe.skip)('on a PostgreSQL server', () => {
  const server = useServer();
  const analyses = async () =>
    (await server.sql("SELECT pg_stat_get_analyze_count('slices'::regclass)::int AS count"))[0].count;

  test('an import that doubles the cards leaves statistics for them, and a smaller one spares the work', async () => {
    await server.sql('ALTER TABLE slices SET (autovacuum_enabled = false)');
    const { admin } = await server.team();
    await importText(admin, 'first.csv', fileOf(1200, 'a'));
    expect(
      await server.sql("SELECT n_distinct FROM pg_stats WHERE tablename = 'slices' AND attname = 'workspace_id'"),
    ).toEqual([{ nDistinct: 1 }]);

    const before = await analyses();
    await importText(admin, 'second.csv', fileOf(1000, 'b'));
    expect(await analyses()).toBe(before);
  });
});
