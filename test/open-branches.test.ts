import { expect, test } from '@jest/globals';
import { Knowledge } from './support/knowledge.js';
import { useSharedServer } from './support/server.js';

const server = useSharedServer();

test('each card of a list has its own open branches with their diffs, also from before the card key changed', async () => {
  const { admin } = await server.team();
  const main = new Knowledge(admin);
  const [{ ref }] = [
    await admin.rest('POST', '/slices', { title: 'A' }),
    await admin.rest('POST', '/slices', { title: 'B' }),
  ];
  await (await main.open({ name: 'early', work_item: ref })).add('pump');
  await (await main.open({ work_item: ref })).do('abandon');
  await admin.data('mutation { setCardKey(key: "POND") { key } }');
  await main.open({ name: 'late', work_item: 'POND-1' });

  const { slices } = await admin.data('{ slices { slices { openBranches { id diff { changes { node } } } } } }');
  expect(slices.slices.map(({ openBranches }) => openBranches)).toEqual([
    [
      { id: 'early', diff: { changes: [{ node: 'manual/component/pump' }] } },
      { id: 'late', diff: { changes: [] } },
    ],
    [],
  ]);
});
