import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { Client } from './support/client.js';
import { describeSlow } from './support/depth.js';
import { useInstallations, type Installation } from './support/process.js';
import { OWNER_KEY } from './support/server.js';
import { useStandIn } from './support/stand-in.js';

const PUBLIC_URL = 'https://throughline.example';
const SECRET = /tl_[\w-]{43}/g;

const newInstallation = useInstallations();
const stranger = useStandIn();
let local: Installation;
let server: Awaited<ReturnType<Installation['serve']>>;

beforeAll(async () => {
  local = await newInstallation({ migrated: false });
  server = await local.serve({ THROUGHLINE_OWNER_KEY: OWNER_KEY, THROUGHLINE_PUBLIC_URL: `${PUBLIC_URL}/` });
});

const callerOf = (secret: string) => new Client(server.url, secret).rest('GET', '/me');
const kept = (name: string) => readFileSync(join(local.folder, name), 'utf8').trim();
const createKey = (...args: string[]) => local.output(['key', 'create', '--quiet', ...args]);
const failure = (sentence: RegExp) => ({
  code: 1,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^.*${sentence.source}.*\n$`)),
});

describe('the first start', () => {
  test('prints set-up for four clients, with the public address and one assistant key', async () => {
    const [secret, ...others] = new Set(server.stdout.match(SECRET));
    expect(others).toEqual([]);
    expect(server.stdout).not.toContain(OWNER_KEY);
    expect(await callerOf(secret)).toMatchObject({ role: 'editor', key: { kind: 'assistant' } });

    const entry = { url: `${PUBLIC_URL}/mcp`, headers: { Authorization: `Bearer ${secret}` } };
    expect(server.stdout.match(/^\{.*/gm).map((line) => JSON.parse(line))).toEqual([
      { mcpServers: { throughline: entry } },
      { servers: { throughline: { type: 'http', ...entry } } },
    ]);
    expect(server.stdout).toContain(`throughline "${entry.url}" --header "Authorization: Bearer ${secret}"`);
    expect(server.stdout).toContain(`[mcp_servers.throughline]\nurl = "${entry.url}"\nhttp_headers = {`);
  });

  test("leaves files that only their owner can read, and the owner's key in none", () => {
    const files = readdirSync(local.folder).filter((name) => name !== 'database');
    expect(files).toEqual(expect.arrayContaining(['server.json', 'operator.key', 'bridge.key']));
    for (const name of files) {
      expect([name, statSync(join(local.folder, name)).mode & 0o777]).toEqual([name, 0o600]);
      expect(kept(name)).not.toContain(OWNER_KEY);
    }
  });
});

describeSlow('a start that cannot work says why in a sentence', () => {
  test('a bad setting', async () => {
    expect(await local.run(['serve'], { PORT: 'http' })).toEqual(failure(/`PORT`/));
  });

  test('a data folder that cannot be one', async () => {
    const env = { THROUGHLINE_DATA_DIR: join(local.folder, 'server.json') };
    expect(await local.run(['serve'], env)).toEqual(failure(/THROUGHLINE_DATA_DIR/));
  });

  test('a folder in use', async () => {
    expect(await local.run(['serve'], { DATABASE_URL: '' })).toEqual(failure(/"throughline stop"/));
  });

  test('a taken port, also when the start was in the background', async () => {
    const other = await newInstallation();
    const PORT = new URL(stranger.url).port;
    expect(await other.run(['key', 'create'], { PORT })).toEqual(failure(/Set HOST or PORT/));
    expect(stranger.requests).toEqual([]);
  });
});

describeSlow('key', () => {
  test('create prints the set-up, and list and revoke know the key', async () => {
    const printed = await local.output(['key', 'create', 'Laptop', '--read-only', '--toolsets', 'cards,maps']);
    expect(printed).toContain(`${PUBLIC_URL}/mcp`);
    const [secret] = printed.match(SECRET);
    const { key } = await callerOf(secret);
    expect(key).toMatchObject({ name: 'Laptop', kind: 'assistant', readOnly: true, toolsets: ['cards', 'maps'] });

    const list = await local.output(['key', 'list']);
    expect(list).toMatch(new RegExp(`${key.id} +Laptop +owner@.* assistant, read-only, cards\\+maps`));
    await local.output(['key', 'revoke', key.id]);
    await expect(callerOf(secret)).rejects.toThrow('401');
  });

  test('create makes a full key for a member of another workspace', async () => {
    const owner = new Client(server.url, OWNER_KEY);
    await owner.rest('POST', '/workspaces', { slug: 'second', name: 'Second' });
    await owner.rest('POST', '/members?workspace=second', { email: 'member@example.com' });
    const secret = await createKey('--full', '--workspace', 'second', '--for', 'Member@Example.com');
    expect(await callerOf(secret)).toMatchObject({
      email: 'member@example.com',
      workspace: 'second',
      key: { kind: 'full' },
    });
  });

  test('create seats a key on a branch', async () => {
    const owner = new Client(server.url, OWNER_KEY);
    const { id: boardId } = await owner.tool('create_board', { name: 'Plan' });
    const document = { version: 'mmap.v1', kind: 'fragment', nodes: [{ ref: 'seat', title: 'Seat' }] };
    const branchId = (await owner.tool('apply_map', { boardId, document })).nodes.seat;
    const { key } = await callerOf(await createKey('--board', boardId, '--branch', branchId));
    expect(key).toMatchObject({ boardId, branchId });
  });

  test.each([
    [['--toolsets', 'cards,nope'], /--toolsets .*"nope"/],
    [['--board', ''], /--board is empty/],
    [['--for', 'nobody@example.com'], /No member/],
  ])('create refuses %j', async (args, sentence) => {
    expect(await local.run(['key', 'create', ...args])).toEqual(failure(sentence));
  });

  test('goes to THROUGHLINE_URL with THROUGHLINE_KEY, and never with a local key', async () => {
    const remote = { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: OWNER_KEY };
    expect(await (await newInstallation()).output(['key', 'list'], remote)).toContain('First assistant');
    expect(await local.run(['key', 'list'], { THROUGHLINE_URL: stranger.url })).toEqual(failure(/THROUGHLINE_KEY/));
    expect(stranger.requests).toEqual([]);
  });
});

describeSlow('later starts', () => {
  test('show no key, keep a live local key and replace a revoked one', async () => {
    const [operator, bridge] = [kept('operator.key'), kept('bridge.key')];
    await local.output(['key', 'revoke', (await callerOf(operator)).key.id]);
    expect(await local.run(['key', 'list'])).toEqual(failure(/"throughline stop"/));
    const [byNpx, inClone] = [{ npm_command: 'exec' }, { npm_package_name: 'throughline' }];
    expect(await local.run(['key', 'list'], byNpx)).toEqual(failure(/"npx throughline stop"/));
    expect(await local.run(['key', 'list'], inClone)).toEqual(failure(/"npm run -s throughline -- stop"/));
    expect(await server.kill('SIGINT')).toMatchObject({ code: 0, stderr: '' });

    server = await local.serve();
    expect(server.stdout.match(SECRET)).toBeNull();
    expect(kept('bridge.key')).toBe(bridge);
    expect((await callerOf(kept('operator.key'))).role).toBe('admin');
  });

  test("a killed server's record is not believed, and every key can be lost", async () => {
    await server.kill();
    const bystander = local.spawn(['mcp']);
    writeFileSync(join(local.folder, 'server.json'), JSON.stringify({ pid: bystander.child.pid, url: stranger.url }));
    rmSync(join(local.folder, 'operator.key'));
    expect(await local.output(['stop'])).toMatch(/^No Throughline/);
    expect(bystander.child.signalCode).toBeNull();

    const secret = await createKey('--full');
    const client = new Client(JSON.parse(kept('server.json')).url, secret);
    expect((await client.rest('GET', '/me')).role).toBe('admin');
    expect(stranger.requests).toEqual([]);

    expect(await local.output(['stop'])).toBe('Stopped.');
    await expect(client.rest('GET', '/me')).rejects.toThrow('ECONNREFUSED');
  });
});
