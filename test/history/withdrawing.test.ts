import { expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.js';
import { useSharedServer } from '../support/server.js';
import { changeOf, personAndAssistant, undo } from './support.js';

const server = useSharedServer();

async function decided() {
  const people = await personAndAssistant(server);
  const card = await people.admin.rest('POST', '/slices', { title: 'Dig' });
  const { id } = await people.admin.rest('POST', `/slices/${card.id}/decisions`, { body: 'Use a teaspoon.' });
  return { ...people, card, decision: id, route: `/slices/${card.id}/decisions/${id}/withdrawal` };
}

test('a withdrawn decision leaves the context and search, until that is undone', async () => {
  const { admin, ai, card, decision } = await decided();
  const shown = async () =>
    [
      await ai.text('get_context', { slice: card.ref }),
      await ai.text('get_slice', { slice: card.ref }),
      await ai.text('search', { query: 'teaspoon' }),
    ].map((text) => text.includes('Use a'));
  const id = await changeOf(ai, ai.tool('withdraw_decision', { slice: card.ref, decision, reason: 'Too slow.' }));
  await eventually(async () => expect(await shown()).toEqual([false, false, false]));
  expect(await ai.text('get_slice', { slice: card.ref, with_activity: true })).toMatch(
    /withdrawn decision\nUse a teaspoon[^]*Too slow/,
  );
  await undo(admin, { id });
  await eventually(async () => expect(await shown()).toEqual([true, true, true]));
});

test('only a standing decision of that card is withdrawn, and under peopleDecide only by a person', async () => {
  const { admin, ai, card, decision, route } = await decided();
  const other = await admin.rest('POST', '/slices', { title: 'Other' });
  const note = await admin.rest('POST', `/slices/${card.id}/notes`, { body: 'Hm.' });
  expect(await ai.refusal('withdraw_decision', { slice: other.ref, decision })).toMatch(/not a decision/);
  expect(await ai.refusal('withdraw_decision', { slice: card.ref, decision: note.id })).toMatch(/not a decision/);
  await admin.rest('PATCH', '/workspace', { peopleDecide: true });
  expect((await ai.request('POST', route, {})).status).toBe(403);
  const { withdrawDecision } = await admin.data(
    `mutation { withdrawDecision(id: "${card.ref}", decision: ${decision}) { kind } }`,
  );
  expect(withdrawDecision.kind).toBe('withdrawn');
  expect(await admin.refusal('withdraw_decision', { slice: card.ref, decision })).toMatch(/already withdrawn/);
});
