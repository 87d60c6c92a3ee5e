import { describe, expect, test } from '@jest/globals';
import { CardWork } from '../support/card-work.js';
import { settled } from '../support/jobs.js';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
const work = new CardWork(server);
const { newCard, edit, verify, check, branchStatus, write, build } = work;

const instance = (machine = 'card-delivery') => work.worker.instance(machine);
const next = () => work.worker.orchestrate('next');
const sendBack = ({ id }, reason: string) => work.admin.rest('POST', `/slices/${id}/send-back`, { reason });
const BUILDING = { state: 'build', status: 'ready' };

async function started(machine = 'card-delivery') {
  const card = await newCard();
  return { card, ...(await work.worker.start(machine, { subject: card.ref })) };
}

async function built() {
  const { card } = await started();
  return { card, ...(await build(card)) };
}

/** Build, then verify, then wait for a person. */
async function longerMachine() {
  const flow = await work.worker.newFlow();
  const transitions = ['build ok verify', 'verify ok ask', 'verify failed build', 'ask rejected build', 'ask yes end'];
  const { id } = await work.worker.newMachine({
    states: [{ id: 'build', flow }, { id: 'verify', flow }, { id: 'ask' }, { id: 'end', final: true }],
    transitions: transitions.map((words) => words.split(' ')).map(([state, on, to]) => ({ state, on, to })),
  });
  return id;
}

describe('next', () => {
  test('hands out only ready cards, the most urgent first', async () => {
    const { email } = await work.team.member('editor');
    await newCard({ spec: '', priority: 'urgent' });
    await newCard({ doneWhen: '' });
    await newCard({ assignee: email });
    const ready = [await newCard({ priority: 'low' }), await newCard(), await newCard({ priority: 'high' })];
    await work.worker.start('card-delivery');
    for (const { ref } of ready.toReversed()) expect((await next()).prompt).toContain(`# ${ref} `);
    expect(await next()).toEqual({ run: null, reason: expect.stringContaining('3 instances') });
  });

  test('hands a card with evidence to the steps after building, and to building again if they fail it', async () => {
    const machine = await longerMachine();
    const { card } = await started(machine);
    expect((await build(card)).state).toBe('verify');
    await work.worker.work(machine, { outcome: 'failed', message: 'Still valid.' });
    expect((await work.worker.work(machine)).prompt).toMatch(/step "build"[^]*Still valid/);
  });
});

describe('work goes back to building', () => {
  test('when its run ended ok without evidence, until that has happened too often', async () => {
    await started();
    expect((await work.worker.work('card-delivery')).after).toMatchObject(BUILDING);
    let last = await work.worker.work('card-delivery');
    expect(last.prompt).toMatch(/sent back[^]*has no evidence/);
    while (last.after.status === 'ready') last = await work.worker.work('card-delivery');
    expect(last.after).toMatchObject({ state: 'build', status: 'stuck' });
  });

  test.each([
    ['its evidence is withdrawn', (card) => verify(card, ''), /has no evidence/],
    ['its done-when changes', (card) => edit(card, { doneWhen: 'All fail.' }), /earlier done-when/],
    [
      'a check fails',
      (card) => check(card, 'failed', { summary: 'TypeError' }),
      /failed the check "tests"[^]*TypeError/,
    ],
    ['a person sends it back', (card) => sendBack(card, 'Refresh tokens work.'), /A person[^]*Refresh tokens work/],
  ])('when %s, and the next brief says why', async (_what, reject, why) => {
    const { card, status } = await built();
    expect(status).toBe('waiting');
    await reject(card);
    expect(await instance()).toMatchObject(BUILDING);
    expect((await next()).prompt).toMatch(why);
  });

  test('from a state that waits for a signal, and from a run that is under way', async () => {
    const machine = await longerMachine();
    const { card } = await started(machine);
    await build(card);
    const { run } = await next();
    await sendBack(card, 'Wrong tokens.');
    expect(await work.bot.refusal('kb_flow', { action: 'finish', id: run })).toContain('is closed');
    expect(await instance(machine)).toMatchObject(BUILDING);
    await build(card);
    expect((await work.worker.work(machine)).after.state).toBe('ask');
    await sendBack(card, 'Still wrong.');
    expect(await instance(machine)).toMatchObject(BUILDING);
  });
});

describe('an instance', () => {
  test('waits while its card has an open question, and goes on with the answer', async () => {
    const { card, id } = await started();
    const ask = (question: string) => work.bot.tool('raise_question', { slice: card.ref, question });
    const answer = (question, text: string) => work.admin.tool('answer_question', { id: question.id, answer: text });
    const waiting = { state: 'build', status: 'waiting', reason: expect.stringContaining('answer') };

    const first = await ask('How often?');
    expect([await instance(), await next()]).toMatchObject([waiting, { run: null }]);
    expect(await work.bot.refusal('kb_orchestrate', { action: 'signal', id, signal: 'ok' })).toContain('is answered');
    await answer(first, 'Every hour.');
    const { run, prompt } = await next();
    expect(prompt).toContain('Every hour.');

    const second = await ask('Refresh tokens too?');
    const { after } = await work.worker.flow('finish', { id: run, outcome: 'failed', message: 'I asked.' });
    expect(after).toMatchObject(waiting);
    await answer(second, 'Those too.');
    expect((await next()).prompt).toContain('Those too.');
  });

  test('offers its step again if the answer came before the run that asked had finished', async () => {
    const { card } = await started();
    const fail = async (id: string) =>
      (await work.worker.flow('finish', { id, outcome: 'failed', message: 'I stopped.' })).after;
    const asking = await next();
    const { id } = await work.bot.tool('raise_question', { slice: card.ref, question: 'How often?' });
    await work.admin.tool('answer_question', { id, answer: 'Every hour.' });
    expect(await fail(asking.run)).toMatchObject(BUILDING);
    expect(await fail((await next()).run)).toMatchObject({ status: 'stuck' });
  });

  test('says that it waits for a check, and then for a person', async () => {
    const { card } = await built();
    await check(card, 'pending');
    expect(await instance()).toMatchObject({ status: 'waiting', reason: expect.stringContaining('check "tests"') });
    await check(card, 'passed');
    expect((await instance()).reason).toContain('a person can ship it');
  });

  test('follows a card that is built and shipped without it', async () => {
    const [first, second] = [await started(), await started()];
    await verify(first.card);
    expect(await instance()).toMatchObject({ state: 'merge', status: 'waiting' });
    await verify(second.card);
    await edit(second.card, { status: 'shipped' });
    await settled(server);
    expect(await branchStatus(second.branch)).toBe('merged');
  });

  test('that is stuck on a conflict goes on after a merge by hand', async () => {
    const { card, branch } = await started();
    await write('Ours', { branch });
    await write('Theirs');
    expect((await build(card)).reason).toContain('1 conflict');
    await edit(card, { status: 'shipped' });
    expect((await instance()).status).toBe('stuck');
    await work.admin.rest('POST', `/knowledge/branches/${branch}/merge`, { force: true });
    expect((await instance()).status).toBe('done');
  });

  test('is done after Ship and merge, even if its run had failed', async () => {
    const { card } = await started();
    await work.worker.work('card-delivery', { outcome: 'failed', message: 'No disk.' });
    await verify(card);
    expect((await instance()).status).toBe('stuck');
    await work.admin.rest('POST', `/slices/${card.id}/ship-and-merge`, {});
    expect((await instance()).status).toBe('done');
  });
});
