/** @wholeOn embedded */
import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { slowTest } from '../support/depth.js';
import { MAIN, useInstallations } from '../support/process.js';
import { useSharedServer } from '../support/server.js';
import type { Team } from '../support/team.js';

const server = useSharedServer();
const newInstallation = useInstallations();
let scratch: string;
let shop: string;
let team: Team;
let settings: Record<string, string>;

const git = (...args: string[]) =>
  execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
    cwd: shop,
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
    stdio: 'pipe',
  });

function throughline(args: string[], { cwd = shop, env = settings, input = {} } = {}) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const options = { cwd, env: { PATH: process.env.PATH, ...env } };
    const child = execFile(process.execPath, [MAIN, ...args], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.on('error', () => {}).end(JSON.stringify(input));
  });
}
const hook = async (moment: string, client: string, options = {}) =>
  JSON.parse((await throughline(['hook', moment, '--client', client], options)).stdout);
const project = () => JSON.parse(readFileSync(join(shop, '.throughline.json'), 'utf8'));
const claimNewCard = async (title: string) => {
  await throughline(['call', 'create_slice', JSON.stringify({ title, spec: 'Round half up.', done_when: 'It does.' })]);
  await throughline(['call', 'claim_slice', '{}']);
};

beforeEach(async () => {
  team = await server.team();
  const { secret } = await team.admin.rest('POST', '/keys', { name: 'Assistant', kind: 'assistant' });
  scratch = mkdtempSync(join(tmpdir(), 'throughline-init-'));
  settings = { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: secret, THROUGHLINE_DATA_DIR: join(scratch, 'data') };
  shop = join(scratch, 'shop');
  mkdirSync(join(shop, 'src'), { recursive: true });
  writeFileSync(join(shop, 'src/cart.js'), '');
  git('init', '--initial-branch=trunk');
  git('add', '.');
  git('commit', '-m', 'Start');
});
afterEach(() => rmSync(scratch, { recursive: true }));

test('init registers and syncs from a subfolder, writes no secret, and its hooks prime and remind once', async () => {
  git('remote', 'add', 'origin', 'https://me:hunter2@git.example/Acme/shop.git');
  const run = await throughline(['init', '--client', 'claude', '--area', 'Storefront'], { cwd: join(shop, 'src') });
  expect(run).toMatchObject({
    code: 0,
    stderr: '',
    stdout: expect.stringMatching(/Sent 1 commit[^]*Claude Code: run/),
  });
  expect(project()).toEqual({ repository: 'git.example/acme/shop', url: server.url, area: 'Storefront' });
  expect((await team.admin.rest('GET', '/repositories')).repositories).toMatchObject([
    { name: 'git.example/acme/shop', areaName: 'Storefront', defaultBranch: 'trunk' },
  ]);
  git('add', '.');
  expect(git('diff', '--cached') + run.stdout).not.toMatch(/hunter2|tl_|throughline-init-/);

  await claimNewCard('Round the total');
  expect((await hook('start', 'claude')).hookSpecificOutput).toEqual({
    hookEventName: 'SessionStart',
    additionalContext: expect.stringContaining('Round the total'),
  });
  const elsewhere = { cwd: scratch, env: { ...settings, CLAUDE_PROJECT_DIR: shop } };
  expect(await hook('stop', 'claude', elsewhere)).toEqual({
    decision: 'block',
    reason: expect.stringMatching(/handover/),
  });
  expect(await hook('stop', 'claude')).toEqual({});
});

slowTest(
  'a second run changes nothing, even once the checkout has a remote, and --remove needs no server',
  async () => {
    await throughline(['init', '--client', 'cursor']);
    expect(project().repository).toMatch(/^local\/shop-/);
    git('add', '.');
    git('remote', 'add', 'origin', 'git@git.example:acme/shop.git');
    expect((await throughline(['init'])).stdout).toContain('set up already');
    expect(git('status', '--porcelain')).not.toMatch(/^.\S/m);
    expect((await team.admin.rest('GET', '/repositories')).repositories).toMatchObject([
      { name: 'git.example/acme/shop' },
    ]);

    await throughline(['init', '--remove'], { env: { THROUGHLINE_DATA_DIR: settings.THROUGHLINE_DATA_DIR } });
    expect(readdirSync(shop).toSorted()).toEqual(['.git', 'src']);
  },
);

slowTest('a refused init writes and registers nothing', async () => {
  const refusal = async (args: string[], options = {}) => {
    const { code, stderr } = await throughline(['init', ...args], options);
    return code === 1 && stderr;
  };
  const signedOut = { env: { THROUGHLINE_DATA_DIR: settings.THROUGHLINE_DATA_DIR } };
  writeFileSync(join(shop, '.mcp.json'), '{');
  expect(await refusal(['--client', 'codex,claude'])).toMatch(/^Cannot edit .mcp.json: line 1/);
  expect(await refusal(['--client', 'emacs'])).toMatch(/no client "emacs"/);
  expect(await refusal(['--client', 'codex', '--area', ' '])).toMatch(/--area needs/);
  expect(await refusal(['--client', 'codex', '--area', 'x'.repeat(600)])).toMatch(/--area/);
  expect(await refusal(['--client', 'codex', '--url', server.url], signedOut)).toContain(`login ${server.url}`);
  expect(await refusal([], { cwd: scratch })).toMatch(/not in a git checkout/);
  expect(git('status', '--porcelain')).toBe('?? .mcp.json\n');
  expect((await team.admin.rest('GET', '/repositories')).repositories).toEqual([]);
});

slowTest('each client is answered in its own form, and never for a hook that it has borrowed', async () => {
  await throughline(['init', '--client', 'cursor,vscode']);
  await claimNewCard('Round the total');
  expect(await hook('start', 'cursor')).toEqual({ additional_context: expect.stringContaining('Round the total') });
  expect(await hook('stop', 'claude', { input: { cursor_version: '3' } })).toEqual({});
  expect(await hook('stop', 'claude', { input: { timestamp: 'now' } })).toEqual({});
  expect(await hook('stop', 'cursor', { input: { status: 'aborted' } })).toEqual({});
  expect(await hook('stop', 'cursor', { input: { status: 'completed' } })).toEqual({
    followup_message: expect.any(String),
  });
  await claimNewCard('Show the tax');
  expect((await hook('stop', 'vscode')).hookSpecificOutput).toMatchObject({ hookEventName: 'Stop', decision: 'block' });

  const refused = { env: { ...settings, THROUGHLINE_KEY: 'tl_revoked' }, input: null };
  expect(await hook('stop', 'codex', refused)).toEqual({});
  expect((await hook('start', 'gemini', refused)).hookSpecificOutput.additionalContext).toMatch(/not available/);
});

slowTest(
  "init starts the local server, and a teammate's own server takes the repository from what was committed",
  async () => {
    const [mine, theirs] = [await newInstallation({ embedded: true }), await newInstallation({ embedded: true })];
    const { stdout } = await throughline(['init', '--client', 'codex', '--area', 'Storefront'], {
      env: mine.store.env,
    });
    expect(stdout).toMatch(/Commit these files/);
    expect(Object.keys(project())).toEqual(['repository', 'area']);
    git('add', '.');
    git('commit', '-m', 'Join');
    git('clone', '.', '../theirs');
    const teammate = { cwd: join(scratch, 'theirs/src'), env: theirs.store.env };
    expect((await throughline(['call', 'list_areas'], teammate)).stdout).toContain('Storefront');
  },
);

slowTest("a server that starts in a repository leaves the application's own database alone", async () => {
  const installation = await newInstallation({ embedded: true });
  const application = { DATABASE_URL: 'mysql://127.0.0.1:1/shop', REDIS_URL: 'redis://127.0.0.1:1', HOST: 'shop' };
  const env = { ...installation.store.env, ...application };
  expect(await throughline(['init', '--client', 'codex'], { env })).toMatchObject({ code: 0 });
  await installation.output(['stop']);
  expect(await throughline(['key', 'list'], { env })).toMatchObject({ code: 0 });
});
