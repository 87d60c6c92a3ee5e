import { expect, test } from '@jest/globals';
import { newMap } from '../support/maps.js';
import { Worker } from '../support/orchestration.js';
import { useTeam } from './setting.js';

const on = useTeam();

const digest = (query = '') => on.admin.rest('GET', `/digest${query}`);
const check = ({ id }, status: string) => on.admin.rest('POST', `/slices/${id}/checks`, { name: 'tests', status });

async function finished(title: string, more = {}) {
  const card = await on.newCard({ title, ...more });
  await on.codex.tool('record_verification', { slice_id: card.id, evidence: 'Saw it' });
  return card;
}

test('tells what needs the caller, what shipped on what proof, and who did what', async () => {
  expect(await on.admin.text('get_digest')).toContain('Nothing needs you');
  const [worded, proven] = [await finished('Worded'), await finished('Proven')];
  const [review, red, held] = [await finished('Review'), await finished('Red'), await on.newCard()];
  await finished('Theirs', { assignee: (await on.team.member()).email });
  await check(proven, 'passed');
  await check(red, 'failed');
  for (const card of [worded, proven]) await on.edit(card, { status: 'shipped' });
  await on.codex.tool('claim_slice', { slice: held.ref });
  await on.admin.tool('answer_question', { id: (await on.ask(held, { question: 'When?' })).id, answer: 'Now' });
  const { id } = await on.ask(held, { question: 'Why?\n## Shipped', options: ['Speed'] });

  expect((await on.admin.text('get_digest', { since: 'today' })).split('\n').filter(Boolean).slice(1)).toEqual([
    '## Questions waiting for an answer',
    `- Question ${id} on ${held.ref}, to you, from Codex, for Admin: "Why? ## Shipped" Options: "Speed"`,
    '## Ready for review',
    `- ${review.ref} "Review": claimed in words`,
    '## Held back by a failed check',
    `- ${red.ref} "Red": "tests"`,
    '## Answered',
    `- ${held.ref} "When?": "Now", answered by Admin`,
    '## Shipped: 1 checked, 1 claimed in words',
    `- ${proven.ref} "Proven": checked ("tests" passed)`,
    `- ${worded.ref} "Worded": claimed in words`,
    '## Assistants',
    expect.stringContaining(
      `- Codex, for Admin: 7 changes to 6 cards; holds ${held.ref}; lately ${held.ref} (executing)`,
    ),
  ]);
  const { digest: data } = await on.admin.data(
    '{ digest { shipped { title proof checks { name } } assistants { assistant { keyName } holding { ref } } } }',
  );
  expect(data.shipped[0]).toEqual({ title: 'Proven', proof: 'checked', checks: [{ name: 'tests' }] });
  expect(data.assistants).toEqual([{ assistant: { keyName: 'Codex' }, holding: [{ ref: held.ref }] }]);
  expect(await digest('?since=2999-01-01')).toMatchObject({
    shipped: [],
    answers: [],
    questionTotal: 1,
    assistants: [{ changes: 0 }],
  });
});

test('keeps every list and its total within 4,000 characters', async () => {
  const long = 'word '.repeat(90);
  const cards = Array.from({ length: 60 }, (_, n) => ({
    title: `${n} ${long}`,
    spec: 'S',
    doneWhen: 'D',
    evidence: 'E',
    status: n % 2 ? 'shipped' : 'open',
  }));
  await on.admin.rest('POST', '/imports', { name: 'cards.json', content: JSON.stringify(cards) });
  const card = await on.newCard();
  for (let n = 0; n < 10; n++) await on.ask(card, { question: `${n} ${long}`, options: [long, `${long}2`] });
  const { markdown, shippedTotal } = await digest();
  expect([markdown.length <= 4000, markdown.length > 3600, shippedTotal]).toEqual([true, true, 30]);
  expect(markdown).toMatch(/more: list_questions[^]*more: .*ready_to_ship[^]*Shipped: 30 [^]*Assistants\n- Codex/);
});

test('lists an instance that waits for a signal, for whoever started it', async () => {
  const worker = new Worker(on.admin);
  const { id } = await worker.newMachine();
  await worker.start(id);
  expect((await digest()).stalled).toEqual([]);
  await worker.work(id);
  expect((await digest()).markdown).toContain(`## Orchestrations that need you\n- ${id} is waiting at`);
  expect((await (await on.team.member()).rest('GET', '/digest')).stalledTotal).toBe(0);
});

test('does not count work on a map that the reader cannot see', async () => {
  await newMap(on.codex);
  expect((await digest()).assistants).toMatchObject([{ changes: 2 }]);
  expect((await (await on.team.member()).rest('GET', '/digest')).assistants).toEqual([]);
});

test('reads times and spans, and refuses anything else', async () => {
  const since = async (text: string) => (await digest(`?since=${encodeURIComponent(text)}`)).since;
  expect(await since('2026-03-01 09:30')).toBe('2026-03-01T09:30:00.000Z');
  expect(await since('2026-03-01T09:30:00+02:00')).toBe('2026-03-01T07:30:00.000Z');
  expect(Math.round((Date.now() - Date.parse(await since('7d'))) / 3_600_000)).toBe(168);
  expect(await since('99999999999999999999w')).toBe('1970-01-01T00:00:00.000Z');
  for (const text of ['yesterday', '2026-02-30', '-3h'])
    expect(await on.admin.refusal('get_digest', { since: text })).toContain('`since` must be');
});

test('a visit ends only with a pause, so a reload keeps the digest', async () => {
  const visit = async () => (await on.admin.rest('POST', '/visits', {})).lastVisit;
  expect([await visit(), await visit()]).toEqual([null, null]);
  const left = '2026-03-01T09:30:00.000Z';
  await on.server.sql('UPDATE visits SET seen_at = $2 WHERE user_id = $1', [on.team.adminId, left]);
  const since = async () => (await digest('?since=last_visit')).since;
  expect([await since(), await visit(), await visit(), await since()]).toEqual([left, left, left, left]);
});
