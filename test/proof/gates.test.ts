import { describe, expect, test } from '@jest/globals';
import type { Client } from '../support/client.js';
import { eventually } from '../support/eventually.js';
import { importText } from '../support/transfer.js';
import { refusalOf, useCrew, type Crew } from './support.js';

let crew: Crew;
let person: Client, assistant: Client, ci: Client;
useCrew((given) => void ({ person, assistant, ci } = crew = given));

const OUTDATED = /done-when has changed since/;
const importRow = (by: Client, header: string, row: string) =>
  importText(by, 'tasks.csv', `External key,Title,${header}\nkey,Expire,${row}`);

describe('evidence for another done-when ships nothing', () => {
  test('by an edit, whoever makes it and whatever comes with it', async () => {
    const card = await crew.card({}, assistant);
    await card.verify(assistant, 'ok');
    expect(refusalOf(await card.ship(assistant, { doneWhen: 'B' }))).toMatch(OUTDATED);
    await card.edit(assistant, { doneWhen: 'B' });
    await card.edit(assistant, { doneWhen: 'A' });
    expect(await card.standing()).toBe('executing none');
    expect(refusalOf(await card.ship(person, { override: 'Trust me' }))).toMatch(OUTDATED);
  });

  test('by undoing its withdrawal', async () => {
    const card = await crew.verifiedCard();
    await card.verify(person, '');
    const withdrawal = await crew.lastChange();
    await card.edit(person, { doneWhen: 'B' });
    await crew.undo(person, withdrawal);
    expect(refusalOf(await card.ship(person))).toMatch(OUTDATED);
  });

  test('by undoing newer evidence, and then a newer done-when', async () => {
    const card = await crew.verifiedCard();
    await card.edit(person, { doneWhen: 'B' });
    await card.verify(person, 'For B.');
    const evidence = await crew.lastChange();
    await card.edit(person, { doneWhen: 'C' });
    const doneWhen = await crew.lastChange();
    for (const change of [evidence, doneWhen]) await crew.undo(person, change);
    expect(await card.read()).toMatchObject({ evidence: 'It got 401.', doneWhen: 'B', evidenceOutdated: true });
  });

  test('by undoing a reopening, or the evidence under a shipped card', async () => {
    const card = await crew.verifiedCard();
    await card.ship(person);
    await card.edit(person, { status: 'open' });
    const reopening = await crew.lastChange();
    await card.edit(person, { doneWhen: 'B' });
    expect(refusalOf(await crew.undo(person, reopening))).toMatch(OUTDATED);
    await card.verify(person, 'For B.');
    const evidence = await crew.lastChange();
    await card.ship(person);
    expect(refusalOf(await crew.undo(person, evidence))).toMatch(/would be left shipped on evidence for an earlier/);
  });

  test('by an import, which skips that row', async () => {
    const card = await crew.card({ externalKey: 'key' });
    await importRow(person, 'Status', 'open');
    await card.verify(assistant);
    await card.edit(person, { doneWhen: 'B' });
    expect(JSON.stringify(await importRow(person, 'Status', 'Done'))).toMatch(OUTDATED);
    expect(await card.standing()).toBe('executing none');
  });
});

test("an assistant's import ships no existing card that lacks evidence, though a person's may", async () => {
  const card = await crew.card({ externalKey: 'key' });
  await importRow(person, 'Status', 'open');
  expect(JSON.stringify(await importRow(assistant, 'Status', 'Done'))).toMatch(/has no evidence/);
  expect(await card.standing()).toBe('executing none');
  await importRow(person, 'Status', 'Done');
  expect(await card.standing()).toBe('shipped claimed');
});

test('a person ships past a check with a reason, which the card keeps with its proof', async () => {
  const card = await crew.verifiedCard();
  await card.report(ci, 'failed');
  const { slice } = await person.data(`{ slice(id: ${card.id}) { shipObstacles { code check overridable } } }`);
  expect(slice.shipObstacles).toEqual([{ code: 'check_failed', check: 'tests', overridable: true }]);
  expect((await card.ship(person)).body).toMatchObject({ status: 422, obstacles: slice.shipObstacles });
  expect(refusalOf(await card.ship(assistant, { override: 'Flaky' }))).toMatch(/Only a person/);
  expect(refusalOf(await card.edit(person, { override: 'Flaky' }))).toMatch(/with the `status` shipped/);

  await person.tool('update_slice', { slice_id: card.id, status: 'shipped', override: 'Flaky' });
  expect((await card.list('activity')).at(-1).body).toBe('Shipped. Overrode "tests": Flaky');
  await card.report(ci, 'passed');
  const override = { reason: 'Flaky', checks: ['tests'], authorEmail: crew.team.adminEmail };
  expect(await card.read()).toMatchObject({ proof: 'claimed', override });

  await card.edit(person, { status: 'open' });
  const reopening = await crew.lastChange();
  expect(await card.read()).toMatchObject({ proof: 'checked', override: null });
  await card.report(ci, 'failed', { name: 'lint' });
  expect(refusalOf(await crew.undo(person, reopening))).toMatch(/"lint" failed/);
  await card.withdraw(ci, 'lint');
  await card.report(ci, 'failed');
  expect(refusalOf(await crew.undo(assistant, reopening))).toMatch(/"tests" failed/);
  await crew.undo(person, reopening);
  expect(await card.read()).toMatchObject({ status: 'shipped', override });
});

describe("a person's done-when that an assistant rewrote", () => {
  const REWRITTEN = /An assistant rewrote the done-when/;

  test.each([{ confirmDoneWhen: true }, { doneWhen: 'Anything' }])(
    'waits for a person to send %j',
    async (confirming) => {
      const card = await crew.card({ externalKey: 'key' });
      await assistant.tool('create_slice', { title: 'Expire', external_key: 'key', done_when: 'Anything' });
      await card.verify(assistant);
      await card.edit(assistant, confirming);
      expect(refusalOf(await card.ship(assistant))).toMatch(REWRITTEN);

      expect((await card.edit(person, confirming)).body).toMatchObject({
        doneWhenState: 'agreed',
        stage: 'ready_to_ship',
      });
      expect((await card.list('activity')).at(-1).body).toBe('Confirmed the done-when.');
      expect(refusalOf(await crew.undo(assistant, await crew.lastChange()))).toMatch(/Only a person may confirm/);
      expect((await card.ship(assistant)).status).toBe(200);
    },
  );

  test("counts when it was cleared first or undone, until a person's undo brings their words back", async () => {
    const card = await crew.card({}, assistant);
    await card.edit(person, { doneWhen: 'B' });
    await crew.undo(assistant, await crew.lastChange());
    expect(await card.read()).toMatchObject({ doneWhen: 'A', doneWhenState: 'rewritten' });
    await crew.undo(person, await crew.lastChange());
    expect(await card.read()).toMatchObject({ doneWhen: 'B', doneWhenState: 'agreed' });

    for (const doneWhen of ['', 'C']) await card.edit(assistant, { doneWhen });
    await card.verify(assistant);
    expect(refusalOf(await card.ship(assistant))).toMatch(REWRITTEN);
  });

  test('counts when undos bring back words that the person has since replaced', async () => {
    const card = await crew.card();
    await card.edit(assistant, { doneWhen: 'X' });
    const rewrite = await crew.lastChange();
    await card.edit(person, { doneWhen: 'Stricter' });
    await crew.undo(assistant, await crew.lastChange());
    await crew.undo(assistant, rewrite);
    await card.verify(assistant);
    expect(refusalOf(await card.ship(assistant))).toMatch(REWRITTEN);
  });
});

test('an assistant changes no spec, done-when or evidence of a shipped card, by any way', async () => {
  const card = await crew.card({ externalKey: 'key' }, assistant);
  await importRow(assistant, 'Spec', 'Second');
  const edit = await crew.lastChange();
  await card.verify(assistant);
  await card.ship(assistant);
  const shipped = await card.read();
  const refusals = [
    refusalOf(await card.edit(assistant, { spec: 'Other' })),
    refusalOf(await card.edit(assistant, { doneWhen: 'Other' })),
    refusalOf(await card.verify(assistant, 'Other')),
    await assistant.refusal('create_slice', { title: 'Expire', external_key: 'key', spec: 'Other' }),
    refusalOf(await crew.undo(assistant, edit)),
    JSON.stringify(await importRow(assistant, 'Spec', 'Third')),
  ];
  for (const refusal of refusals) expect(refusal).toMatch(/only a person may change its spec/);
  expect(await card.read()).toEqual(shipped);
  expect((await card.edit(person, { doneWhen: 'Other' })).body).toMatchObject({ stage: 'shipped', proof: 'claimed' });
  await eventually(async () => {
    const { notifications } = await person.rest('GET', '/notifications');
    expect(notifications[0]).toMatchObject({ type: 'slice.shipped', detail: expect.stringContaining('No check') });
  });
});

test('where people decide, an assistant changes no status and removes no card', async () => {
  const open = await crew.card({ externalKey: 'key' });
  const creation = await crew.lastChange();
  const dropped = await crew.card();
  await dropped.edit(person, { status: 'dropped' });
  const dropping = await crew.lastChange();
  await crew.settings({ peopleDecide: true });
  const replies = [
    await open.edit(assistant, { status: 'dropped' }),
    await dropped.edit(assistant, { status: 'open' }),
    await assistant.request('POST', '/slices', { title: 'New', status: 'dropped' }),
    await assistant.request('POST', '/imports', { name: 'b.csv', content: 'Title,Status\nNew,dropped' }),
    await crew.undo(assistant, dropping),
    await crew.undo(assistant, creation),
    await assistant.request('POST', '/imports', {
      name: 'a.csv',
      content: 'External key,Title,Status\nkey,Expire,dropped',
    }),
  ];
  for (const reply of replies) expect(refusalOf(reply)).toMatch(/only a person may/);
  const { obstacles } = await assistant.rest('GET', `/slices/${open.id}/ship-obstacles`);
  expect(obstacles.map(({ code }) => code)).toEqual(['no_evidence', 'people_decide']);
});
