import { beforeEach, expect, jest, test } from '@jest/globals';
import { Source } from '../../src/modules/transfer/importing/source.js';
import type { Client } from '../support/client.js';
import { slowTest } from '../support/depth.js';
import { useSharedServer } from '../support/server.js';
import { countsOf, importRefusal, importText, uploadFolder } from '../support/transfer.js';

const server = useSharedServer();
let client: Client;
beforeEach(async () => void (client = (await server.team()).admin));

const lines = (amount: number, lineOf: (n: number) => string) =>
  Array.from({ length: amount }, (_, n) => `${lineOf(n)}\n`).join('');
const entity = (name: string, text = '') =>
  JSON.stringify({ type: 'entity', name, entityType: 't', observations: [text] });
const FILES = {
  'cards.csv': `Id,Title,Area,Blocked by\n${lines(4, (n) => `${n},Card ${n},Area ${n % 2},${(n + 1) % 4}`)}`,
  'plan.md': '# Plan\n\n- Dig\n  - Deep\n',
  'memory.jsonl': `${entity('pond')}\n{"type":"relation","from":"pond","to":"frog","relationType":"holds"}\n`,
};

async function transactionsOf(work: () => Promise<unknown>) {
  return (await server.statementsOf(work)).join('\n').split(/^(?:START TRANSACTION|BEGIN)/m);
}

async function upload(name: string, content: string) {
  const { id } = await client.rest('POST', '/uploads', { name, size: Buffer.byteLength(content) });
  await client.rest('POST', `/uploads/${id}/parts`, { parts: [{ base64: Buffer.from(content).toString('base64') }] });
  return id as string;
}

test.each(Object.entries(FILES))(
  'a preview of %s writes no item, and gives the import’s report',
  async (name, text) => {
    let preview;
    const statements = await server.statementsOf(
      async () => (preview = await importText(client, name, text, { dryRun: true })),
    );
    expect(statements.join('\n')).not.toMatch(/INSERT INTO "?(slices|areas|blocks|kb_nodes|kb_links|item_links)\b/);
    expect({ ...(await importText(client, name, text)), dryRun: true, change: null, boardId: null }).toEqual(preview);
  },
);

test('a preview gives up the connection between batches of cards', async () => {
  const text = `Title\n${lines(1001, (n) => `Card ${n}`)}`;
  const transactions = await transactionsOf(() => importText(client, 'many.csv', text, { dryRun: true }));
  expect(transactions.filter((sql) => sql.includes('SELECT slice_id FROM imported_cards'))).toHaveLength(3);
});

test.each(Object.entries(FILES))('the transaction that writes %s reads none of the file', async (name, text) => {
  const id = await upload(name, text);
  const transactions = await transactionsOf(() => client.rest('POST', '/imports', { upload: id }));
  const writing = transactions.filter((sql) => /INSERT INTO "?(slices|blocks|kb_nodes)\b/.test(sql));
  expect(writing).toHaveLength(1);
  expect(writing[0]).not.toMatch(/SELECT bytes|"bytes"/);
});

test('a fault in the last row is found before anything is locked or written', async () => {
  const text = `Id,Title\n${lines(600, (n) => `${n},Card ${n}`)}${'x'.repeat(600)},Last\n`;
  const statements = await server.statementsOf(async () =>
    expect(await importRefusal(client, 'late.csv', text)).toMatch(/line 602.*Shorten it/),
  );
  expect(statements.join('\n')).not.toMatch(/INSERT INTO slices|pg_advisory_xact_lock/);
});

slowTest('a large file is parsed on another thread, with the same report and refusals', async () => {
  const readHere = jest.spyOn(Source.prototype, 'text');
  const text = `${lines(3, (n) => entity(`e${n}`, 'word '.repeat(10_000)))}{"type":"other"}\n`;
  expect(countsOf(await importText(client, 'memory.jsonl', text, { dryRun: true }))).toMatchObject({
    node: { created: 3 },
    line: { skipped: 1 },
  });
  const unclosed = `<opml>\n<body>\n<outline text="${'word '.repeat(30_000)}">\n</opml>`;
  expect(await importRefusal(client, 'plan.opml', unclosed)).toMatch(/^plan\.opml, line 4/);
  expect(readHere).not.toHaveBeenCalled();
});

test('a folder is read many files to a statement', async () => {
  const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`${n}.md`, `Note ${n}`]));
  const id = await uploadFolder(client, files);
  const statements = await server.statementsOf(() => client.rest('POST', '/imports', { upload: id, dryRun: true }));
  expect(statements.filter((sql) => sql.includes('upload_parts')).length).toBeLessThan(5);
});

test('an upload that changes while it is being read is refused, and nothing of it is kept', async () => {
  const id = await upload('cards.csv', 'Title\nDig\n');
  const { pieces } = Source.prototype;
  jest.spyOn(Source.prototype, 'pieces').mockImplementationOnce(async function* (this: Source) {
    await client.rest('POST', `/uploads/${id}/parts`, { parts: [{ base64: btoa('Title\nHoe\n') }] });
    yield* pieces.call(this);
  });
  const { status, body } = await client.request('POST', '/imports', { upload: id });
  expect([status, body.detail]).toEqual([409, expect.stringMatching(/changed.*Send it again/)]);
  expect((await client.rest('GET', '/slices')).total).toBe(0);
});
