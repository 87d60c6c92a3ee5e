/** @wholeOn embedded */
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { CardWork } from '../support/card-work.js';
import { slowTest } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { useSharedServer } from '../support/server.js';
import { useStandIn } from '../support/stand-in.js';
import { NAME, useScratch, type Scratch } from './scratch.js';

const LIST_MODULES = { NODE_OPTIONS: `--import=${new URL('list-modules.mjs', import.meta.url)}` };

const server = useSharedServer();
const stranger = useStandIn();
const work = new CardWork(server);
const newRepository = useScratch();
let shop: Scratch;
let start: string;

beforeEach(() => {
  shop = newRepository().join();
  start = shop.commit('Start', { 'cart.js': 'limit = 10\n' });
});

const spawn = (args: string[], env = {}) =>
  shop.spawn(args, {
    THROUGHLINE_DATA_DIR: join(shop.folder, '.git', 'data'),
    THROUGHLINE_URL: server.url,
    THROUGHLINE_KEY: work.bot.secret,
    ...env,
  });
const run = (args: string[], env = {}) => spawn(args, env).ended;
const checksOn = async ({ id }) => (await work.admin.rest('GET', `/slices/${id}/checks`)).checks;
const packagesIn = (log: string) => [...new Set(log.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/g))].toSorted();
const LIGHT_PACKAGES = ['commander', 'env-paths', 'fs-native-extensions', 'is-safe-filename'];

test('--help loads only what declares the commands', async () => {
  const { stdout, stderr } = await run(['--help'], LIST_MODULES);
  expect(stdout).toMatch(/prime[^]*verify[^]*sync[^]*stale[^]*call/);
  expect(['commander', 'env-paths', 'is-safe-filename']).toEqual(expect.arrayContaining(packagesIn(stderr)));
  expect(stderr.match(/^loaded/gm)!.length).toBeLessThan(30);
});

describe('call', () => {
  test("registers a fresh clone's repository, files a card there, and loads no heavy library", async () => {
    const { code, stdout, stderr } = await run(['call', 'create_slice', '{"title": "Coupons"}'], LIST_MODULES);
    const [{ name, areaId }] = (await work.admin.rest('GET', '/repositories')).repositories;
    expect([code, name]).toEqual([0, NAME]);
    expect(await work.read(JSON.parse(stdout))).toMatchObject({ title: 'Coupons', areaId });
    expect(packagesIn(stderr)).toEqual(LIGHT_PACKAGES);
  });

  test('reads its arguments from stdin, and fails on a refusal', async () => {
    const command = spawn(['call', 'get_slice']);
    command.child.stdin.end('{"slice": "NOPE-1"}');
    expect(await command.ended).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining('NOPE-1') });
  });

  slowTest('needs no arguments, describes tools, and refuses what is not a call', async () => {
    expect(await run(['call', 'list_slices'])).toMatchObject({ code: 0, stderr: '' });
    expect((await run(['call'])).stdout).toMatch(/^claim_slice: \w/m);
    expect((await run(['call', 'claim_slice', '--describe'])).stdout).toContain('lease_seconds');
    expect(await run(['call', 'nope'])).toMatchObject({ code: 1, stderr: expect.stringContaining('no tool "nope"') });
    expect(await run(['call', 'get_slice', '[]'])).toMatchObject({ code: 1, stderr: expect.stringContaining('JSON') });
  });

  test('sends no key to an address that only the committed file names', async () => {
    shop.join({ url: stranger.url });
    const { code, stderr } = await run(['call', 'list_slices', '{}'], { THROUGHLINE_URL: '' });
    expect([code, stderr, stranger.requests]).toEqual([1, expect.stringContaining('set THROUGHLINE_URL'), []]);
  });
});

describe('verify', () => {
  test("passes its command's output on, reports the end of it, and exits as it did", async () => {
    const card = await work.newCard();
    const script = 'printf "\\033[31m%s\\033[0m %s" "$1" "$THROUGHLINE_KEY"; exit 3';
    const { code, stdout } = await run([
      'verify',
      card.ref,
      '--name',
      'tests',
      '--',
      'sh',
      '-c',
      script,
      'sh',
      '$(id)',
    ]);
    expect([code, stdout]).toEqual([3, `\u001B[31m$(id)\u001B[0m ${work.bot.secret}`]);
    const summary = expect.stringMatching(/^sh -c .* exited with 3\.\n\$\(id\) \[key\]$/);
    expect(await checksOn(card)).toMatchObject([{ name: 'tests', status: 'failed', commit: start, summary }]);
  });

  slowTest('says so, to both, when the pass was not on the commit alone', async () => {
    const card = await work.newCard();
    shop.write({ 'cart.js': 'limit = 20\n', 'new.js': '' }).git('config', 'status.showUntrackedFiles', 'no');
    const note = expect.stringContaining('uncommitted changes in 2 paths (cart.js, new.js)');
    expect(await run(['verify', card.ref, '--', 'true'])).toEqual({ code: 0, stdout: '', stderr: note });
    expect(await checksOn(card)).toMatchObject([{ name: 'true', status: 'passed', summary: note }]);
  });

  slowTest('dies of the signal that its command did, and reports nothing of a run that was interrupted', async () => {
    const card = await work.newCard();
    const waiting = spawn(['verify', card.ref, '--', 'sh', '-c', 'echo waiting; read line']);
    await waiting.printed(/waiting/);
    await waiting.kill('SIGTERM');
    expect([waiting.child.signalCode, await checksOn(card)]).toEqual(['SIGTERM', []]);

    const killed = spawn(['verify', card.ref, '--', 'sh', '-c', 'kill -KILL $$']);
    await killed.ended;
    expect(killed.child.signalCode).toBe('SIGKILL');
    expect(await checksOn(card)).toMatchObject([{ status: 'failed', summary: expect.stringContaining('SIGKILL') }]);
  });

  slowTest('runs nothing for a wrong card, and reports nothing of a command that is not there', async () => {
    expect(await run(['verify', 'NOPE-1', '--', 'echo', 'ran'])).toMatchObject({ code: 1, stdout: '' });
    const card = await work.newCard();
    expect(await run(['verify', card.ref, '--', 'npm test'])).toMatchObject({ code: 127 });
    expect(await checksOn(card)).toEqual([]);
  });

  slowTest('runs its command when the server is down, and says that nothing was reported', async () => {
    stranger.answer = (response) => response.destroy();
    const ended = await run(['verify', 'ANY-1', '--', 'echo', 'ran'], { THROUGHLINE_URL: stranger.url });
    expect(ended).toEqual({ code: 0, stdout: 'ran\n', stderr: expect.stringContaining('the check was not reported') });
  });
});

slowTest('stale syncs, names the commits and files, and fails a check', async () => {
  await work.admin.rest('POST', '/repositories', { remote: NAME });
  expect(await run(['stale', '--check'])).toEqual({ code: 0, stdout: 'No knowledge is stale.\n', stderr: '' });
  await work.write('Cart', { id: 'cart', paths: ['cart.js'] });
  const hash = shop.commit('Raise the \u001B[2Jlimit', { 'cart.js': 'limit = 20\n' });
  const listing = `manual/component/cart  Cart\n  ${hash.slice(0, 7)} Raise the  [2Jlimit: cart.js\n`;
  expect(await run(['stale', '--check'])).toMatchObject({ code: 1, stdout: expect.stringContaining(listing) });
});

describe('prime', () => {
  const knows = async (hash: string) =>
    (await work.bot.rest('POST', '/commits/missing', { repository: NAME, hashes: [hash] })).missing.length === 0;

  test('syncs, prints the card that is held here, and loads no heavy library', async () => {
    const card = await work.newCard();
    await run(['call', 'claim_slice', JSON.stringify({ slice: card.ref })]);
    const { code, stdout, stderr } = await run(['prime'], LIST_MODULES);
    expect([code, stdout]).toEqual([0, expect.stringContaining(card.ref)]);
    await eventually(async () => expect(await knows(start)).toBe(true));
    expect(packagesIn(stderr)).toEqual(LIGHT_PACKAGES);
  });

  test('says in a line that the server cannot be reached', async () => {
    stranger.answer = (response) => response.destroy();
    const stdout = expect.stringMatching(/^Throughline is not available.*Cannot reach.*\n$/);
    expect(await run(['prime'], { THROUGHLINE_URL: stranger.url })).toEqual({ code: 0, stdout, stderr: '' });
  });

  slowTest('gives up on a server that never answers', async () => {
    stranger.answer = () => {};
    const stdout = expect.stringMatching(/^Throughline is not available.*did not answer.*\n$/);
    expect(await run(['prime'], { THROUGHLINE_URL: stranger.url })).toEqual({ code: 0, stdout, stderr: '' });
  });

  slowTest('leaves a long sync to the background', async () => {
    shop.history('old', 300);
    expect((await run(['prime'])).stdout).toContain('in the background');
    await eventually(async () => expect(await knows(shop.git('rev-parse', 'old'))).toBe(true));
  });
});

slowTest('the bridge registers the repository, and tells its checkout and itself', async () => {
  stranger.answer = (response) =>
    response.setHeader('content-type', 'application/json').end('{"jsonrpc":"2.0","id":1,"result":{}}');
  await run(['call', 'list_slices', '{}'], { THROUGHLINE_URL: stranger.url });
  const { headers: ofCommand } = stranger.requests[0];
  const bridge = spawn(['mcp'], { THROUGHLINE_URL: stranger.url });
  bridge.child.stdin.end('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  await bridge.ended;
  expect(stranger.requests.at(-1)!.headers).toMatchObject({
    'throughline-repository': NAME,
    'throughline-instance': expect.stringMatching(new RegExp(`^${ofCommand['throughline-instance']}:.`)),
  });

  const real = spawn(['mcp']);
  real.child.stdin.end();
  await real.ended;
  expect((await work.admin.rest('GET', '/repositories')).repositories).toMatchObject([{ name: NAME }]);
});
