import { beforeEach, describe, expect, test } from '@jest/globals';
import { sync, type SyncOptions } from '../../src/cli/checkout/sync.js';
import { Connection } from '../../src/cli/connection.js';
import { ClientSettings } from '../../src/platform/config/client-settings.js';
import { INSTANCE_HEADER } from '../../src/shared/instance-header.js';
import { CardWork } from '../support/card-work.js';
import { describeSlow, slowTest } from '../support/depth.js';
import { useSharedServer } from '../support/server.js';
import { NAME, REMOTE, useScratch, type Scratch } from './scratch.js';

const server = useSharedServer();
const work = new CardWork(server);
const newRepository = useScratch();
let shop: Scratch;

beforeEach(() => void (shop = newRepository()));

async function synced(scratch: Scratch, options?: SyncOptions) {
  const settings = new ClientSettings({ THROUGHLINE_URL: server.url, THROUGHLINE_KEY: work.bot.secret });
  const headers = { [INSTANCE_HEADER]: scratch.folder.slice(-6) };
  return (await sync(await scratch.checkout(), new Connection(settings, 'bridge', { headers }), options))!;
}

const repositories = async () => (await work.admin.rest('GET', '/repositories')).repositories;
const stale = async () => (await work.bot.tool('kb_read', { action: 'stale' })).nodes.map(({ id }) => id);
const subjectsOn = async (card) => (await work.read(card)).code.commits.map(({ subject }) => subject);

/** Starts a history in which the node `cart` describes cart.js. */
async function describeCart() {
  shop.commit('Start', { 'cart.js': 'limit = 10\n' });
  await synced(shop);
  await work.write('Cart', { id: 'cart', paths: ['cart.js'] });
}

describe('what is sent', () => {
  test('is only what the server lacks, from any clone or worktree', async () => {
    shop.commit('One');
    const behind = shop.clone();
    shop.commit('Two');
    expect(await synced(shop)).toEqual({ repository: NAME, sent: 2, defaultBranch: 'main', notices: [] });
    expect((await synced(behind)).sent).toBe(0);
    const tree = shop.worktree('side');
    tree.commit('Three');
    expect([(await synced(tree)).sent, (await synced(shop)).sent]).toEqual([1, 0]);
  });

  slowTest('a long history goes in batches, and a sync that was cut short is taken up', async () => {
    shop.history('main', 1200);
    const cutShort = () => {
      throw new Error('Cut short');
    };
    await expect(synced(shop, { onProgress: cutShort })).rejects.toThrow('Cut short');
    expect([(await synced(shop)).sent, (await synced(shop)).sent]).toEqual([950, 0]);
  });

  slowTest('a shallow clone says what it cannot know, and a deeper one fills that in', async () => {
    await describeCart();
    shop.commit('Raise the limit', { 'cart.js': 'limit = 20\n' });
    shop.commit('Other', { 'other.js': '' });
    const shallow = shop.clone('--depth=1');
    shallow.git('switch', '--detach');
    expect((await synced(shallow)).notices.join()).toContain('git fetch --unshallow');
    expect(await stale()).toEqual([]);
    await synced(shop);
    expect([await stale(), (await synced(shallow)).notices]).toEqual([['cart'], []]);
  });
});

describe('the repository', () => {
  test('an empty one is registered, with the git branch of init as its default', async () => {
    const empty = newRepository({ branch: 'trunk' }).join({ area: 'Store' });
    expect(await synced(empty, { joining: true })).toMatchObject({ sent: 0, defaultBranch: 'trunk' });
    expect(await repositories()).toMatchObject([{ name: NAME, areaName: 'Store' }]);
  });

  test("CI's feature branch is not taken for the default one", async () => {
    const job = newRepository({ branch: 'feature' });
    job.commit('Start');
    expect(await synced(job)).toMatchObject({ defaultBranch: null, notices: [expect.stringContaining('not known')] });
  });

  test('one that nobody joined is left alone in passing', async () => {
    shop.commit('Start');
    expect([await synced(shop, { inPassing: true }), await repositories()]).toEqual([undefined, []]);
  });

  test('one with no remote needs init, and takes the name of the remote that it gains', async () => {
    const alone = newRepository({ remote: '' });
    await expect(synced(alone)).rejects.toThrow('init');
    alone.join({ repository: 'local/shop-1a2b3c4d' }).commit('Start');
    await synced(alone);
    alone.git('remote', 'add', 'origin', REMOTE);
    alone.commit('More');
    expect((await synced(alone)).sent).toBe(1);
    expect(await repositories()).toMatchObject([{ name: NAME }]);
  });
});

describeSlow('history that changes shape', () => {
  test('a rename moves the path, and neither that nor white space outdates a node', async () => {
    await describeCart();
    shop.git('mv', 'cart.js', 'basket.js');
    shop.commit('Rename');
    shop.commit('Format', { 'basket.js': 'limit =\n  10\n' });
    await synced(shop);
    expect(await stale()).toEqual([]);
    shop.commit('Raise the limit', { 'basket.js': 'limit = 20\n' });
    await synced(shop);
    expect(await stale()).toEqual(['cart']);
  });

  test.each([
    ['a merge commit', ['--no-ff', '--no-commit']],
    ['a squash', ['--squash']],
  ])('a change outdates a node only once %s brings it to the default branch', async (_name, options) => {
    await describeCart();
    shop.worktree('side').commit('Raise the limit', { 'cart.js': 'limit = 20\n' });
    await synced(shop);
    expect(await stale()).toEqual([]);
    shop.git('merge', ...options, 'side');
    shop.commit('Bring it in');
    await synced(shop);
    expect(await stale()).toEqual(['cart']);
  });

  test("a rebase moves a card's head, and its commit shows once", async () => {
    const card = await work.newCard();
    shop.commit('Start');
    const tree = shop.worktree(`${card.ref.toLowerCase()}-tokens`);
    tree.commit('Rotate', { 'tokens.js': 'hourly' });
    await synced(tree);
    shop.commit('Meanwhile', { 'other.js': '' });
    tree.git('rebase', 'main');
    await synced(tree);
    expect((await work.read(card)).head).toBe(tree.git('rev-parse', 'HEAD'));
    expect(await subjectsOn(card)).toEqual(['Rotate']);
  });

  test('a commit that a force push takes back outdates nothing any more', async () => {
    await describeCart();
    shop.commit('Raise the limit', { 'cart.js': 'limit = 20\n' });
    await synced(shop);
    expect(await stale()).toEqual(['cart']);
    shop.git('reset', '--hard', 'HEAD~');
    shop.commit('Something else', { 'other.js': '' });
    await synced(shop);
    expect(await stale()).toEqual([]);
  });
});
