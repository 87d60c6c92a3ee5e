import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { slowTest } from '../support/depth.js';
import { Command } from '../support/process.js';
import { useSharedServer } from '../support/server.js';
import type { Team } from '../support/team.js';
import { importRefusal } from '../support/transfer.js';

const server = useSharedServer();
let team: Team;
beforeAll(async () => void (team = await server.team()));

const at = (name: string) => join(server.store.env.THROUGHLINE_DATA_DIR, name);
function file(name: string, content: string | Buffer) {
  writeFileSync(at(name), content);
  return at(name);
}
const throughline = (...args: string[]) =>
  new Command(args, { THROUGHLINE_URL: server.url, THROUGHLINE_KEY: team.admin.secret }).ended;
const cardCount = async () => (await team.admin.rest('GET', '/slices')).total;

test('the command imports the good files, names each bad one, and writes nothing in a dry run', async () => {
  const huge = file('huge.csv', '');
  truncateSync(huge, 300 * 2 ** 20);
  const files = [
    file('broken.opml', '<opml>\n<body>\n</opml>'),
    file('cards.csv', 'Title\nDig\nPlant\n'),
    file('wide.csv', Buffer.from('\uFEFFTitle\nDig\n', 'utf16le')),
    file('sheet.xlsx', 'PK'),
    at('missing.csv'),
    huge,
  ];
  expect((await throughline('import', '--dry-run', files[1])).stdout).toMatch(/created +2 cards[^]*dry run/);
  expect(await cardCount()).toBe(0);

  const { code, stdout, stderr } = await throughline('import', ...files);
  expect([code, await cardCount()]).toEqual([1, 2]);
  expect(stdout).toMatch(/cards\.csv: .*into cards\n +created +2 cards/);
  for (const cause of [
    /broken\.opml, line 3/,
    /wide\.csv: It is not UTF-8/,
    /sheet\.xlsx: .*--format/,
    /missing\.csv: There is no such/,
    /huge\.csv: It is 300 MB/,
    /5 of 6 files/,
  ]) {
    expect(stderr).toMatch(cause);
  }
});

test('the command shows the columns of an unknown table, and takes choices for them', async () => {
  const path = file('beds.csv', 'Was,Stand\nUmgraben,läuft\nSäen,blüht\n');
  const unknown = await throughline('import', '--dry-run', path);
  expect(unknown.code).toBe(1);
  expect(unknown.stdout).toMatch(/Was +→ text, such as "Umgraben"[^]*--column "Was=title"/);
  const choices = ['--column', 'was=title', '--column', 'Stand=status', '--status', 'blüht=shipped'];
  const { stdout } = await throughline('import', '--dry-run', ...choices, path);
  expect(stdout).toMatch(/läuft → open, 1 card \(a guess.*\n +blüht → shipped, 1 card \(chosen\)/);
});

slowTest('the command exports a file by its extension, and a folder only into an empty one', async () => {
  mkdirSync(at('notes/.hidden'), { recursive: true });
  file('notes/Pond.md', 'Deep.');
  file('notes/.hidden/Secret.md', 'Not a note.');
  const { stdout } = await throughline('import', at('notes'), file('plan.md', '# Plan\n\n- Dig\n'));
  await throughline('export', 'map', /map +(\S+)\n/.exec(stdout)[1], '-o', at('plan.opml'));
  expect(readFileSync(at('plan.opml'), 'utf8')).toMatch(/<outline text="Dig"/);

  await throughline('export', 'knowledge', at('out'));
  expect(readdirSync(at('out'), { recursive: true }).join()).toMatch(/pond/i);
  expect(readdirSync(at('out'), { recursive: true }).join()).not.toMatch(/secret/i);
  expect((await throughline('export', 'knowledge', at('out'))).stderr).toMatch(/not empty/);
});

test('an upload is its maker’s alone, imports only when whole, and may split a character between parts', async () => {
  const { admin } = team;
  const bytes = Buffer.from('Title\nÉtang\n');
  const { id } = await admin.rest('POST', '/uploads', { name: 'parts.csv', size: bytes.length });
  const send = (start: number, end?: number, client = admin) =>
    client.request('POST', `/uploads/${id}/parts`, {
      parts: [{ start, base64: bytes.subarray(start, end).toString('base64') }],
    });
  await send(7);
  await send(7);
  expect((await admin.request('POST', '/imports', { upload: id })).body.detail).toMatch(/Send the rest/);
  expect((await send(0, 7, await team.member())).status).toBe(404);
  expect((await send(0)).status).toBe(413);
  await send(0, 7);
  expect((await admin.rest('POST', '/imports', { upload: id })).examples).toEqual(['Étang']);
  expect((await admin.request('POST', '/imports', { upload: id })).status).toBe(404);
});

test('a key imports only into the toolsets that it has', async () => {
  expect(await importRefusal(await team.key({ toolsets: ['maps'] }), 'a.csv', 'Title\nDig\n')).toMatch(/cards toolset/);
});
