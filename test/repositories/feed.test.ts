import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import type { Crew } from '../proof/support.js';
import type { Clone } from './clone.js';
import { useShop, type Shop } from './shop.js';

let shop: Shop, crew: Crew, laptop: Clone;
useShop((given) => void ({ crew, laptop } = shop = given));

function orders<T>(items: T[]): T[][] {
  if (items.length < 2) return [items];
  return items.flatMap((item, index) => orders(items.toSpliced(index, 1)).map((rest) => [item, ...rest]));
}

test('pushes, a force push and a pull request give one result in any order, repeated, and after a sync', async () => {
  for (const [number, order] of orders([0, 1, 2]).entries()) {
    const card = await crew.card();
    const branch = `work-${number}`;
    const [first, second] = [laptop.commit(branch, 'First', 'a.ts'), laptop.commit(branch, 'Second', 'b.ts')];
    const amended = (laptop.tips[branch] = shop.objects.make([first], 'Amended', ['b.ts']));
    const deliveries = [
      () => shop.push(branch, null, second, 1),
      () => shop.pullRequest(second, 2, { number, branch, body: `Closes ${card.ref.toLowerCase()}` }),
      () => shop.push(branch, second, amended, 3, { isForced: true }),
    ];
    const wanted = { order, head: amended, commits: [amended, first] };
    for (const index of [...order, order[0]]) await deliveries[index]();
    expect({ order, ...(await shop.codeOf(card)) }).toEqual(wanted);
    await laptop.sync();
    await deliveries[0]();
    expect({ order, ...(await shop.codeOf(card)) }).toEqual(wanted);
  }
});

test('a sync completes what a push told, and a repeat of either outdates nothing again', async () => {
  await Promise.all([shop.describe('cart', 'cart.ts'), shop.describe('tax', 'tax.ts')]);
  const spacing = laptop.commit('main', 'Format', { path: 'cart.ts', kind: 'modified', cosmetic: true });
  const change = laptop.commit('main', 'Change', 'tax.ts');
  const commits = [spacing, change].map(shop.objects.get);
  const push = () => shop.push('main', shop.root, change, 1, { commits });
  await push();
  expect(await shop.stale()).toEqual({ cart: [spacing], tax: [change] });
  await shop.confirm('tax');
  expect(await laptop.sync()).toMatchObject({ sent: 2, landed: 0 });
  await push();
  expect(await shop.stale()).toEqual({});
});

test('a commit outdates a write of its own second, but not a confirmation that follows its push', async () => {
  await sleep(1001 - (Date.now() % 1000));
  const committedAt = new Date(Math.floor(Date.now() / 1000) * 1000).toISOString();
  await shop.describe('tax', 'tax.ts');
  const change = laptop.commit('main', 'Change', 'tax.ts');
  await shop.push('main', shop.root, change, 1, {
    commits: [Object.assign(shop.objects.get(change), { committedAt })],
  });
  expect(await shop.stale()).toEqual({ tax: [change] });
  await shop.confirm('tax');
  await laptop.sync();
  expect(await shop.stale()).toEqual({});
});

test("a merged pull request is final, and its merge commit is the card's but not its head", async () => {
  const [card, mentioned] = [await crew.card(), await crew.card()];
  const work = laptop.commit('work', 'Work', 'a.ts');
  const squash = laptop.commit('main', 'Work (#7)', 'a.ts');
  const body = `Fixes: ${card.ref}, as in ${mentioned.ref}. Prefixes ${mentioned.ref}`;
  await shop.push('main', shop.root, squash, 3);
  const { cards, closes } = await shop.pullRequest(work, 3, { body, state: 'merged', mergeCommit: squash });
  expect([cards.length, closes]).toMatchObject([2, [{ ref: card.ref }]]);
  await shop.pullRequest(work, 3, { body: '' });
  await shop.push('work', null, work, 1);
  expect(await card.read()).toMatchObject({ head: work, code: { pullRequests: [{ state: 'merged' }] } });
  expect((await shop.codeOf(card)).commits).toEqual([squash, work]);
  expect((await shop.codeOf(mentioned)).commits).toEqual([]);
});

test("neither a fork nor a passing mention takes over a card's head", async () => {
  const card = await crew.verifiedCard();
  const own = laptop.commit(card.ref, 'Own', 'a.ts');
  await laptop.sync();
  await card.report(crew.ci, 'failed');
  const foreign = shop.objects.make([own], 'Foreign');
  const fork = { isFork: true, branch: card.ref, title: `Closes ${card.ref}` };
  await shop.pullRequest(own, 1, fork);
  await shop.pullRequest(foreign, 2, { ...fork, before: own });
  await shop.pullRequest(foreign, 3, { number: 8, body: `Like ${card.ref}` });
  expect(await card.read()).toMatchObject({ head: own, stage: 'executing', code: { pullRequests: { length: 2 } } });

  await shop.pullRequest(foreign, 4, { ...fork, state: 'merged' });
  expect((await card.read()).head).toBe(foreign);
});
