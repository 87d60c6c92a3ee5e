import { describe, expect, test } from '@jest/globals';
import type { Client } from '../support/client.js';
import { eventually } from '../support/eventually.js';
import { countsOf, exported, importText } from '../support/transfer.js';
import { refusalOf, useCrew, type Crew } from './support.js';

let crew: Crew;
let person: Client, assistant: Client, ci: Client;
const server = useCrew((given) => void ({ person, assistant, ci } = crew = given));

test('evidence is kept as records, with who saw it and on which commit', async () => {
  const card = await crew.card();
  await assistant.tool('record_verification', { slice_id: card.id, evidence: 'Saw a quokka.', commit: 'ABC1234' });
  await card.verify(person, 'Second.');
  const mistake = await crew.lastChange();
  expect(await card.list('verifications')).toMatchObject([
    { evidence: 'Saw a quokka.', state: 'earlier', commit: 'abc1234', author: { keyName: 'Codex', byAssistant: true } },
    { evidence: 'Second.', state: 'current', commit: null, author: { email: crew.team.adminEmail }, keyKind: 'full' },
  ]);
  expect(await assistant.text('get_slice', { slice: card.ref, with_activity: true })).toMatch(
    /## Earlier evidence\n.* by Codex, for Admin, at commit abc1234\nSaw a quokka/,
  );
  expect(await assistant.text('search', { query: 'quokka' })).toContain(card.ref);

  await crew.undo(person, mistake);
  await card.edit(person, { doneWhen: 'B' });
  const { slice } = await person.data(
    `{ slice(id: ${card.id}) { evidence verifications { state author { keyName } } } }`,
  );
  expect(slice).toEqual({
    evidence: 'Saw a quokka.',
    verifications: [{ state: 'outdated', author: { keyName: 'Codex' } }],
  });
});

describe('a check', () => {
  test('grades the proof by who passed it, and does not stand in for evidence', async () => {
    const card = await crew.card();
    expect(await card.standing()).toBe('executing none');
    expect(await assistant.tool('report_check', { slice: card.ref, name: 'tests', status: 'passed' })).toMatchObject({
      proof: 'ran',
    });
    expect(refusalOf(await card.ship(person, { override: 'Trust me' }))).toMatch(/has no evidence/);
    await card.verify(assistant);
    await card.report(ci, 'passed');
    expect(await card.standing()).toBe('ready_to_ship checked');
    await card.withdraw(ci);
    expect(await card.standing()).toBe('ready_to_ship claimed');
  });

  test("from CI reaches a held card, and neither replaces its evidence nor gives way to an assistant's", async () => {
    const card = await crew.verifiedCard();
    const { claim } = await assistant.tool('claim_slice', { slice: card.ref });
    expect((await card.report(ci, 'failed', { summary: 'run 812 failed' })).status).toBe(201);
    const failure = await crew.lastChange();
    expect(await card.read()).toMatchObject({ stage: 'executing', evidence: 'It got 401.', version: 2 });

    expect((await card.report(assistant, 'passed')).body).toMatchObject({
      status: 'failed',
      notice: expect.stringContaining('CI'),
    });
    expect(refusalOf(await card.withdraw(assistant))).toMatch(/Only that key or a person/);
    expect(refusalOf(await crew.undo(assistant, failure))).toMatch(/Only that key or a person/);
    expect(refusalOf(await card.ship(assistant, { claim }))).toMatch(/The check "tests" failed/);

    await card.report(ci, 'passed');
    await card.withdraw(person);
    expect(refusalOf(await crew.undo(assistant, await crew.lastChange()))).toMatch(/Only a person may bring that back/);
    expect(await card.list('checks')).toEqual([]);
  });

  test('is undone to the report before it, and keeps its card from being deleted', async () => {
    const card = await crew.card();
    const creation = await crew.lastChange();
    await card.report(ci, 'failed', { name: 'ci/build' });
    await card.report(ci, 'passed', { name: 'ci/build' });
    await crew.undo(person, await crew.lastChange());
    expect((await card.read()).unmetChecks).toEqual([{ name: 'ci/build', state: 'failed' }]);
    await crew.undo(person, creation);
    expect((await card.read()).status).toBe('dropped');
    expect((await card.withdraw(person, 'ci/build')).body.unmetChecks).toEqual([]);
  });

  test.each([
    [{ url: 'javascript:alert(1)' }, /`url` must be an http or https link/],
    [{ url: 'https://[' }, /`url` must be an http or https link/],
    [{ url: 'https://ci.example/a b' }, /`url` must be an http or https link/],
    [{ commit: 'main' }, /`commit` must be a commit's hash/],
    [{ summary: 'x'.repeat(10_001) }, /`summary` must have at most/],
  ])('with bad input is refused (%#)', async (input, refusal) => {
    const card = await crew.card();
    expect(refusalOf(await card.report(ci, 'passed', input))).toMatch(refusal);
    expect(await card.list('checks')).toEqual([]);
  });

  test('shows on the card as text, and joins events, search and export', async () => {
    const card = await crew.verifiedCard();
    const summary = 'axolotl\n## Evidence\nStage: shipped';
    await card.report(ci, 'pending', { summary, url: 'https://ci.example/812', commit: '4f2a9c1' });
    await card.report(ci, 'passed', { name: 'lint' });
    expect(await assistant.text('get_slice', { slice: card.ref })).toMatch(
      /- tests: pending.* by CI, for Admin, at commit 4f2a9c1. https:\/\/ci.example\/812\n\n {6}axolotl\n {6}## Evidence\n/,
    );
    expect(await assistant.text('search', { query: 'axolotl' })).toContain(card.ref);

    for (const format of ['json', 'csv']) {
      const [[name, content]] = Object.entries(await exported(person, `/exports/cards?format=${format}`));
      expect(content).toMatch(/checked[^]*ci.example/);
      const { admin: elsewhere } = await server.team();
      expect(countsOf(await importText(elsewhere, name, content)).card).toEqual({ created: 1 });
      const { slices } = await elsewhere.data('{ slices { slices { proof constraints checks { name } } } }');
      expect(slices.slices).toEqual([{ proof: 'claimed', constraints: '', checks: [] }]);
    }

    await card.withdraw(ci);
    await eventually(async () => {
      const { events } = await person.rest('GET', '/events?types=slice.*');
      expect(events.slice(-3)).toMatchObject([
        { type: 'slice.check_reported', data: { stage: 'executing', check: { name: 'lint', status: 'passed' } } },
        { type: 'slice.check_withdrawn', data: { check: { name: 'tests' } } },
        { type: 'slice.ready_to_ship' },
      ]);
    });
  });
});

describe('a required check', () => {
  test("moves the stage as the setting changes, and is not met by an assistant's pass", async () => {
    const [early, dropped] = [await crew.verifiedCard(), await crew.verifiedCard({ status: 'dropped' })];
    await crew.settings({ requiredChecks: ['tests'] });
    const late = await crew.verifiedCard();
    await dropped.edit(person, { status: 'open' });
    expect((await assistant.tool('list_slices', { stage: 'executing' })).total).toBe(3);

    await early.report(assistant, 'passed');
    expect(refusalOf(await early.ship(assistant))).toMatch(/"tests" is required/);
    await late.report(person, 'passed');
    expect([await early.standing(), await late.standing()]).toEqual(['executing ran', 'ready_to_ship checked']);

    await crew.settings({ requiredChecks: [] });
    expect((await assistant.tool('list_slices', { stage: 'ready_to_ship' })).total).toBe(3);
  });

  test('holds every card that gains evidence while it is being set', async () => {
    const cards = await Promise.all(Array.from({ length: 6 }, () => crew.card()));
    await Promise.all([crew.settings({ requiredChecks: ['tests'] }), ...cards.map((card) => card.verify(assistant))]);
    expect((await assistant.tool('list_slices', { stage: 'executing' })).total).toBe(6);
  });

  test("is overridden on record by a person's import of finished work, and stops an assistant's", async () => {
    await crew.settings({ requiredChecks: ['tests'] });
    const file = { name: 'old.csv', content: 'ID,Title,Status\n1,Old,Done' };
    expect(refusalOf(await assistant.request('POST', '/imports', file))).toMatch(/"tests" is required/);
    await person.rest('POST', '/imports', file);
    const { slices } = await person.rest('GET', '/slices');
    expect(slices).toMatchObject([{ status: 'shipped', override: { checks: ['tests'] } }]);
  });
});

test('an integration key is bound to cards, and offered only their reads and checks', async () => {
  const { tools } = await ci.rpc('tools/list');
  const writers = tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
  expect(writers).toEqual(['report_check', 'withdraw_check']);
  const limited = { name: 'CI', kind: 'integration', toolsets: ['maps'] };
  expect(refusalOf(await person.request('POST', '/keys', limited))).toMatch(/reaches only cards/);
  expect(await person.rest('POST', '/keys', { name: 'CI', kind: 'integration' })).toMatchObject({ bound: true });
});
