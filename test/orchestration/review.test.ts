import { describe, expect, test } from '@jest/globals';
import { CardWork } from '../support/card-work.js';
import { useSharedServer } from '../support/server.js';

const work = new CardWork(useSharedServer());
const { newCard, read, edit, verify, check, openBranch, branchStatus, write } = work;

const post = (card, action: string, body = {}, client = work.admin) =>
  client.http('POST', `/api/v1/slices/${card.ref}/${action}`, body);

async function cardWithBranch() {
  const card = await newCard();
  const { id: branch } = await openBranch(card.ref);
  await write('Ours', { branch });
  await verify(card);
  return { card, branch };
}

describe('sending a card back', () => {
  test('frees it to be built again, and its context opens with the reason', async () => {
    const card = await newCard();
    const { claim } = await work.bot.tool('claim_slice', {});
    await work.bot.tool('record_verification', { slice_id: card.id, claim, evidence: 'Seen.' });
    const { body } = await post(card, 'send-back', { reason: 'Refresh tokens still work.' });
    expect(body).toMatchObject({ stage: 'executing', evidence: '', holder: null });
    expect((await work.bot.tool('claim_slice', {})).slice.ref).toBe(card.ref);
    expect(await work.bot.text('get_context', { slice: card.ref })).toMatch(
      /Sent back by .*\nRefresh tokens still work[^]*## Done when/,
    );
  });

  test('reopens one that has shipped, and one undo takes all of that back', async () => {
    const card = await newCard();
    await verify(card);
    await edit(card, { status: 'shipped' });
    expect((await post(card, 'send-back', { reason: 'It broke.' })).body.stage).toBe('executing');
    const [{ id }] = (await work.admin.rest('GET', '/changes?limit=1')).changes;
    await work.admin.rest('POST', '/changes/undo', { id });
    expect(await read(card)).toMatchObject({ status: 'shipped', evidence: 'An old token got 401.' });
  });

  test('is refused to an assistant, without a reason, at an old version, and for a dropped card', async () => {
    const [card, dropped, reason] = [await newCard(), await newCard({ status: 'dropped' }), 'No.'];
    await verify(card);
    const refusals = [
      await post(card, 'send-back', { reason }, work.bot),
      await post(card, 'send-back', { reason: ' ' }),
      await post(card, 'send-back', { reason, version: card.version }),
      await post(dropped, 'send-back', { reason }),
    ];
    expect(refusals.map(({ body }) => body.code)).toEqual(['forbidden', 'invalid', 'conflict', 'refused']);
    expect((await read(card)).stage).toBe('ready_to_ship');
  });
});

describe('shipping', () => {
  test('alone names the branch that is left to merge', async () => {
    const { card, branch } = await cardWithBranch();
    const { notice } = await work.bot.tool('update_slice', { slice_id: card.id, status: 'shipped' });
    expect(notice).toContain(`branch ${branch} is still open`);
    const blind = await work.team.key({ toolsets: ['cards'] });
    expect((await blind.tool('update_slice', { slice_id: card.id, status: 'shipped' })).notice).toBeUndefined();
  });

  test('and merging is one change, which takes an override', async () => {
    const { card, branch } = await cardWithBranch();
    await check(card, 'failed');
    expect((await post(card, 'ship-and-merge')).body.detail).toContain('"tests" failed');
    const { shipAndMerge } = await work.admin.data(
      `mutation { shipAndMerge(id: "${card.ref}", override: "Flaky.") { merged slice { status override { reason } } } }`,
    );
    expect(shipAndMerge).toEqual({ merged: [branch], slice: { status: 'shipped', override: { reason: 'Flaky.' } } });
    const [{ id }] = (await work.admin.rest('GET', '/changes?limit=1')).changes;
    await work.admin.rest('POST', '/changes/undo', { id });
    expect([(await read(card)).status, await branchStatus(branch)]).toEqual(['open', 'open']);
  });

  test('and merging are both refused by a conflict in any of its branches', async () => {
    const { card, branch } = await cardWithBranch();
    const { id: second } = await openBranch(card.ref);
    await write('Theirs', { branch: second });
    expect((await post(card, 'ship-and-merge')).body.detail).toContain(`${second} of ${card.ref} has 1 conflict`);
    expect((await post(card, 'ship-and-merge', { branch: 'other' })).status).toBe(404);
    expect([(await read(card)).status, await branchStatus(branch)]).toEqual(['open', 'open']);
    expect((await post(card, 'ship-and-merge', { branch })).body.merged).toEqual([branch]);
  });
});
