import { describe, expect, test } from '@jest/globals';
import type { Client } from '../support/client.js';
import { eventually } from '../support/eventually.js';
import { exported, importText } from '../support/transfer.js';
import { useTeam } from './setting.js';

const on = useTeam();

const questions = async (query = '') => (await on.admin.rest('GET', `/questions${query}`)).questions;
const read = (id: number) => on.admin.rest('GET', `/questions/${id}`);
const answer = (id: number, text = 'Only waiting ones.') =>
  on.admin.rest('POST', `/questions/${id}/answer`, { answer: text });
const decisionsOf = async ({ id }) => (await on.admin.rest('GET', `/slices/${id}/activity?kind=decision`)).activity;
const notices = async (client: Client) =>
  (await client.rest('GET', '/notifications')).notifications.filter(({ type }) => type.includes('question'));

test('a question parks a card, reaches a person, and comes back as a decision', async () => {
  const card = await on.newCard();
  const { id } = await on.ask(card, { options: ['All', 'None'] });
  const waiting = [{ id, question: 'Do running tasks count?', to: on.team.adminEmail }];
  expect((await on.codex.tool('list_slices')).slices[0].waiting_for).toEqual(waiting);
  expect(await on.codex.text('get_slice', { slice: card.ref })).toContain(`Waiting for: ${on.team.adminEmail}`);
  expect(await on.ready()).toEqual([]);
  expect((await on.codex.tool('claim_slice')).reason).toContain('1 waiting for an answer');
  expect((await on.codex.tool('claim_slice', { slice: card.ref })).reason).toContain(`question ${id}`);
  expect(await on.context(card)).toMatch(/## Questions\nQuestion \d+ waits for .*count\?\nOptions: All \| None/);
  await eventually(async () => {
    expect(await notices(on.admin)).toMatchObject([{ detail: 'Do running tasks count?' }]);
    expect((await on.admin.tool('search', { query: 'running tasks' })).hits).toMatchObject([{ item: card.ref }]);
  });

  expect(await answer(id)).toMatchObject({ status: 'answered', relayed: false, closedBy: { name: 'Admin' } });
  expect(await decisionsOf(card)).toMatchObject([
    { body: 'Question: Do running tasks count?\n\nOptions: All | None\n\nAnswer: Only waiting ones.' },
  ]);
  expect(await questions()).toEqual([]);
  const { slice, context } = await on.codex.tool('claim_slice', { context: true });
  expect(slice).not.toHaveProperty('waiting_for');
  expect(context.match(/Only waiting ones/g)).toHaveLength(1);
  expect(await on.admin.refusal('answer_question', { id, answer: 'All' })).toContain('already answered');
});

test('GraphQL asks, lists and answers, with each card', async () => {
  const card = await on.newCard();
  const { raiseQuestion } = await on.codex.data(
    `mutation { raiseQuestion(id: "${card.ref}", question: "Why?") { id } }`,
  );
  const listed = await on.admin.data(
    '{ questions(to: "me") { total questions { askedBy { keyName } slice { readiness questions { status } } } } }',
  );
  const slice = { readiness: 'awaits_answer', questions: [{ status: 'open' }] };
  expect(listed.questions).toEqual({ total: 1, questions: [{ askedBy: { keyName: 'Codex' }, slice }] });
  const done = await on.admin.data(
    `mutation { answerQuestion(id: ${raiseQuestion.id}, answer: "Because") { slice { readiness } } }`,
  );
  expect(done.answerQuestion.slice.readiness).toBe('ready');
});

test('it goes to the person named, else the assignee, else the key’s own, and never to a viewer', async () => {
  const [editor, viewer] = [await on.team.member(), await on.team.member('viewer')];
  const [theirs, viewers] = [
    await on.newCard({ assignee: editor.email }),
    await on.newCard({ assignee: viewer.email }),
  ];
  expect((await on.ask(theirs)).to).toBe(editor.email);
  expect((await on.ask(theirs, { to: 'me' })).to).toBe(on.team.adminEmail);
  expect((await on.ask(viewers)).to).toBe(on.team.adminEmail);
  const refusal = (to: string) => on.codex.refusal('raise_question', { slice: theirs.ref, question: 'Why?', to });
  expect(await refusal(viewer.email)).toContain('is a viewer');
  expect(await refusal('nobody@example.com')).toContain('is not a member');
  await eventually(async () => expect(await notices(editor)).toHaveLength(1));
});

test('a repeat asks nobody twice, and a card takes only ten at once', async () => {
  const card = await on.newCard();
  expect(await on.ask(card)).toEqual(await on.ask(card));
  for (let n = 1; n < 10; n++) await on.ask(card, { question: `And ${n}?` });
  expect(await on.codex.refusal('raise_question', { slice: card.ref, question: 'More?' })).toContain('already has 10');
  const first = await on.admin.rest('GET', '/questions?limit=6');
  expect([first.total, (await questions(`?cursor=${first.cursor}`)).length]).toEqual([10, 4]);
});

test('asking needs no claim, and the asker keeps its own', async () => {
  const card = await on.newCard();
  const { claim } = await on.codex.tool('claim_slice');
  await answer((await on.ask(card)).id);
  await on.ask(card, { question: 'And paused ones?', claim });
  expect((await on.codex.tool('release_slice', { claim, handover: 'Half done.' })).waiting_for).toHaveLength(1);
});

test('an answer through an assistant is marked, and is refused where people decide', async () => {
  const card = await on.newCard();
  const { id } = await on.ask(card);
  expect(await on.codex.tool('answer_question', { id, answer: 'Yes' })).toMatchObject({ relayed: true });
  expect((await decisionsOf(card))[0].body).toContain('Answer (relayed by an assistant): Yes');
  expect(await on.context(card)).toContain('Answer relayed by Codex, for Admin: Yes');

  await on.undo();
  const reopening = await on.lastChange();
  await on.reserveDecisions();
  expect(await on.codex.refusal('answer_question', { id, answer: 'Yes' })).toContain('only a person');
  expect(await on.codex.refusal('undo_change', { id: reopening })).toContain('only a person');
  await answer(id);
  expect(await on.codex.refusal('undo_change', { id: await on.lastChange() })).toContain('only a person');
});

test('an assistant withdraws its own question, and a person any', async () => {
  const card = await on.newCard();
  const own = await on.ask(card);
  const persons = await on.ask(card, { question: 'Is it legal?' }, on.admin);
  expect(await on.codex.refusal('undo_change', { id: await on.lastChange() })).toContain('only a person');
  expect(await on.codex.refusal('withdraw_question', { id: persons.id })).toContain('only a person');
  await on.codex.tool('withdraw_question', { id: own.id, reason: 'The spec says.' });
  await on.admin.rest('POST', `/questions/${persons.id}/withdrawal`, {});
  expect([await on.ready(), await decisionsOf(card)]).toEqual([[card.ref], []]);
  expect((await on.codex.tool('list_questions', { status: 'withdrawn' })).total).toBe(2);
});

test('a question lapses while its card is closed', async () => {
  const card = await on.newCard();
  const { id } = await on.ask(card);
  expect((await on.edit(card, { status: 'dropped' })).waitingFor).toEqual([]);
  expect([await questions(), await questions('?status=lapsed')]).toMatchObject([[], [{ id, status: 'lapsed' }]]);
  expect(await on.codex.refusal('raise_question', { slice: card.ref, question: 'Why?' })).toContain('is dropped');
  expect((await on.edit(card, { status: 'open' })).waitingFor).toMatchObject([{ id }]);
});

test('the question of someone who can no longer answer passes to its asker, or else an admin', async () => {
  const [asker, asked, card] = [await on.team.member(), await on.team.member(), await on.newCard()];
  const { id } = await on.ask(card, { to: asked.email }, asker);
  await on.admin.rest('PATCH', `/members/${asked.userId}`, { role: 'viewer' });
  expect((await read(id)).to).toBe(asker.email);
  await on.admin.rest('DELETE', `/members/${asker.userId}`);
  expect((await read(id)).to).toBe(on.team.adminEmail);
  await eventually(async () => expect(await notices(on.admin)).toHaveLength(1));
});

describe('undo', () => {
  test('of an answer opens the question and withdraws its decision, and can itself be undone', async () => {
    const card = await on.newCard();
    const { id } = await on.ask(card);
    await answer(id);
    expect((await on.admin.rest('GET', '/changes?limit=1')).changes[0].summary).toContain('questions');
    await on.undo();
    expect([await read(id), await decisionsOf(card)]).toMatchObject([{ status: 'open', answer: null }, []]);
    expect(await on.context(card)).not.toContain('Only waiting');
    await on.undo();
    expect([await read(id), await decisionsOf(card)]).toMatchObject([{ status: 'answered' }, [{ kind: 'decision' }]]);
    const { events } = await eventually(async () => {
      const feed = await on.admin.rest('GET', '/events?types=slice.question_raised&types=slice.question_answered');
      expect(feed.events).toHaveLength(4);
      return feed;
    });
    expect(events.map(({ data }) => data.answer)).toEqual([null, 'Only waiting ones.', null, 'Only waiting ones.']);
  });

  test('of the asking collides with an answer, but not with passing the question on', async () => {
    const [card, member] = [await on.newCard(), await on.team.member()];
    const { id } = await on.ask(card, { to: member.email });
    const asking = await on.lastChange();
    await on.admin.rest('DELETE', `/members/${member.userId}`);
    await answer(id);
    const answering = await on.lastChange();
    expect(await on.admin.refusal('undo_change', { id: asking })).toContain('its question');
    await on.undo(answering);
    await on.undo(asking);
    expect([await questions(), await on.ready()]).toEqual([[], [card.ref]]);
  });

  test('of a card takes its maker’s question along, and keeps it for another’s', async () => {
    const card = await on.codex.tool('create_slice', { title: 'Sweep' });
    const { id } = await on.ask(card);
    await on.admin.rest('POST', '/changes/undo', { key: on.codex.keyId, since: '2020-01-01T00:00:00Z' });
    expect((await on.admin.request('GET', `/slices/${card.id}`)).status).toBe(404);
    await on.undo();
    expect(await questions()).toMatchObject([{ id }]);

    const other = await on.newCard();
    const making = await on.lastChange();
    await on.ask(other);
    await on.undo(making);
    expect(await questions('?status=lapsed')).toMatchObject([{ sliceId: other.id }]);
  });
});

test('a withdrawn decision takes its answer out of the context', async () => {
  const card = await on.newCard();
  const { decisionId } = await answer((await on.ask(card)).id);
  await on.admin.rest('POST', `/slices/${card.id}/decisions/${decisionId}/withdrawal`, {});
  expect(await on.context(card)).not.toContain('Only waiting');
});

test.each(['json', 'csv'])('an export as %s carries open questions to another workspace, once', async (format) => {
  await on.ask(await on.newCard(), { options: ['All', 'None'] });
  const [[name, content]] = Object.entries(await exported(on.admin, `/exports/cards?format=${format}`));
  const { admin: other } = await on.server.team();
  for (const client of [other, other, on.admin]) {
    await importText(client, name, content);
    const { questions: found } = await client.rest('GET', '/questions');
    expect(found).toMatchObject([{ question: 'Do running tasks count?', options: ['All', 'None'] }]);
  }
  expect((await other.rest('GET', '/slices/TEAM-1')).constraints).toBe('');
});
