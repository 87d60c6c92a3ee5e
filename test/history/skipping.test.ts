import { expect, test } from '@jest/globals';
import { fragment, newMap, titles } from '../support/maps.js';
import { useSharedServer } from '../support/server.js';
import { changeOf, personAndAssistant, undo } from './support.js';

const server = useSharedServer();
const READY = { spec: 'Deep', doneWhen: 'Dug' };

test('undoes the rest of what a key did, and names what stays', async () => {
  const { admin, ai, all } = await personAndAssistant(server);
  const map = await newMap(admin);
  const rename = (client, ref, title) => client.tool('update_block', { id: map.ids[ref], patch: { title } });
  const card = await admin.rest('POST', '/slices', { title: 'Dig', ...READY });
  await rename(ai, 'beds', 'Borders');
  const corrected = await changeOf(ai, rename(ai, 'pond', 'Lake'));
  await rename(ai, 'herbs', 'Weeds');
  const decision = await ai.rest('POST', `/slices/${card.id}/decisions`, { body: 'Use a spoon.' });
  await ai.tool('claim_slice', { slice: card.ref });
  await admin.rest('GET', `/blocks/${map.ids.pond}`);
  await rename(admin, 'pond', 'Pool');

  const refusal = await admin.refusal('undo_change', all);
  expect(refusal).toMatch(/The block "Pool" had its title changed since[^]*skip_conflicts/);
  expect(refusal).not.toContain(map.ids.pond);

  expect(await admin.tool('undo_change', { ...all, skip_conflicts: true })).toMatchObject({
    undone: 2,
    stays: [
      { kind: 'collision', text: 'The block "Pool" had its title changed since.', changes: [corrected] },
      { kind: 'decision', item: card.ref, text: expect.stringMatching(/"Dig".*Use a spoon/), decision: decision.id },
      { kind: 'claim', item: card.ref, text: expect.stringMatching(/"Dig".* is still held by "Scribe"/) },
    ],
  });
  expect(titles((await map.read()).nodes).toSorted()).toEqual(['Beds', 'Garden', 'Herbs', 'Pool']);
  expect(await admin.rest('GET', `/changes/${corrected}`)).toMatchObject({ undone: false });
  expect(await undo(admin, { ...all, skipConflicts: true })).toMatchObject({ undone: 0, id: null });
});

test('keeps what a change that stays was built on', async () => {
  const { admin, ai, all } = await personAndAssistant(server);
  const { boardId, read } = await newMap(ai, [{ ref: 'top', title: 'Top' }]);
  const add = async (title, parent) =>
    (await ai.tool('apply_map', { boardId, document: fragment([{ ref: 'new', title, parent }]) })).nodes.new;
  const top = (await read()).nodes[0].id;
  const leaf = await add('Leaf', await add('Twig', top));
  await add('Stray', top);
  await ai.tool('update_block', { id: top, patch: { title: 'Renamed' } });
  await admin.tool('update_block', { id: leaf, patch: { content: 'Mine' } });
  expect(await undo(admin, { ...all, skipConflicts: true })).toMatchObject({ undone: 2 });
  expect(titles((await read()).nodes)).toEqual(['Top', 'Twig', 'Leaf']);
});

test("passes over what a card's rules or another's claim refuse", async () => {
  const { team, admin, ai, all } = await personAndAssistant(server);
  const create = (title) => admin.rest('POST', '/slices', { title, ...READY });
  const [shipped, held, free] = [await create('Shipped'), await create('Held'), await create('Free')];
  await ai.rest('PUT', `/slices/${shipped.id}/verification`, { evidence: 'A hole.' });
  for (const { id } of [shipped, held, free]) await ai.rest('PATCH', `/slices/${id}`, { tags: ['ai'] });
  await admin.rest('PATCH', `/slices/${shipped.id}`, { status: 'shipped' });
  await (await team.key({ name: 'Other' })).tool('claim_slice', { slice: held.ref });
  const { undone, stays } = await undo(ai, { ...all, skipConflicts: true });
  expect([undone, stays.map(({ item }) => item)]).toEqual([2, [held.ref, shipped.ref]]);
  expect(await admin.rest('GET', `/slices/${shipped.id}`)).toMatchObject({ tags: [], evidence: 'A hole.' });
});

test('undoes only what its dry run showed', async () => {
  const { admin, ai, all } = await personAndAssistant(server);
  const create = (title) => ai.rest('POST', '/slices', { title });
  const preview = async () => (await undo(admin, { ...all, skipConflicts: true, dryRun: true })).plan;
  const [first] = [await create('First'), await create('Second')];
  const outdated = await preview();
  await admin.rest('PATCH', `/slices/${first.id}`, { title: 'Mine' });
  expect(await admin.refusal('undo_change', { ...all, skip_conflicts: true, plan: outdated })).toMatch(/dry run/);
  expect(await admin.refusal('undo_change', { ...all, plan: 'nonsense' })).toMatch(/plan/);

  expect(await admin.refusal('undo_change', { ...all, skip_conflicts: true })).toMatch(/dry run/);

  await preview();
  await create('Third');
  expect(await undo(admin, { ...all, skipConflicts: true })).toMatchObject({ undone: 1 });
  expect(titles((await admin.rest('GET', '/slices')).slices)).toEqual(['Mine', 'Third']);
  // The dry run is used up.
  expect(await undo(admin, { ...all, skipConflicts: true })).toMatchObject({ undone: 1 });
});

test('an undo that closes a card leaves its claim, as an edit does', async () => {
  const { admin, ai } = await personAndAssistant(server);
  const card = await admin.rest('POST', '/slices', { title: 'Dig', ...READY });
  await admin.rest('PATCH', `/slices/${card.id}`, { status: 'dropped' });
  const id = await changeOf(admin, admin.rest('PATCH', `/slices/${card.id}`, { status: 'open' }));
  const { claim } = await ai.tool('claim_slice', { slice: card.ref });
  await undo(admin, { id: (await undo(admin, { id })).id });
  expect((await admin.rest('GET', `/slices/${card.id}`)).holder).toMatchObject({ agent: 'Scribe' });
  await ai.tool('release_slice', { claim });
});
