import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, jest, test } from '@jest/globals';
import { SliceReader } from '../../src/modules/slices/index.js';
import type { Client } from '../support/client.js';
import { slowTest } from '../support/depth.js';
import { useSharedServer } from '../support/server.js';

const server = useSharedServer();
const LONG = 250_000;

/** By SQL, which spares the test the sending and indexing of them. */
async function cardWithNotes(amount: number, length: number) {
  const team = await server.team();
  const { id } = await team.admin.rest('POST', '/slices', { title: 'Logs' });
  await server.sql(
    `INSERT INTO slice_activity (slice_id, kind, body, author_id, by_assistant)
     SELECT $1, 'change', repeat('x', $2), $3, false FROM generate_series(1, $4)`,
    [id, length, team.adminId, amount],
  );
  return { team, route: `/slices/${id}/activity?limit=1000` };
}

async function pagesOf(client: Client, route: string) {
  const pages = [await client.rest('GET', route)];
  while (pages.at(-1).cursor) pages.push(await client.rest('GET', `${route}&cursor=${pages.at(-1).cursor}`));
  return pages.map(({ activity }) => activity.map(({ id }) => id));
}

test.each([
  ['long texts ends at 8 MB', 40, LONG, [35, 6]],
  ['short texts is whole', 100, 10, [101]],
])('a page of %s, and the pages hold every row once', async (_case, amount, length, sizes) => {
  const { team, route } = await cardWithNotes(amount, length);
  const pages = await pagesOf(team.admin, route);
  expect(pages.map((page) => page.length)).toEqual(sizes);
  expect(new Set(pages.flat()).size).toBe(amount + 1);
});

slowTest('GraphQL stops loading long texts once its reply is too large', async () => {
  const { admin } = await server.team();
  const content = ['title', ...Array.from({ length: 400 }, (_, n) => `Card ${n}`)].join('\n');
  await admin.rest('POST', '/imports', { name: 'cards.csv', content });
  const texts = jest.spyOn(server.app.get(SliceReader), 'texts');
  const spec = 'x'.repeat(LONG);
  texts.mockImplementation(async (_context, ids) => ids.map(() => spec));
  const { errors } = await admin.graphql('{ slices(limit: 1000) { slices { spec } } }');
  const loaded = texts.mock.calls.flatMap(([, ids]) => ids).length;
  texts.mockRestore();
  expect(errors).toMatchObject([{ extensions: { code: 'too_large' } }]);
  expect(loaded).toBe(200);
});

slowTest('replies that a client never reads are dropped, and those of a slow reader are not', async () => {
  const { team, route } = await cardWithNotes(34, LONG);
  async function start({ url, secret }: Client): Promise<IncomingMessage> {
    const outgoing = request(`${url}/api/v1${route}`, { agent: false, headers: { authorization: `Bearer ${secret}` } });
    return (await once(outgoing.end(), 'response'))[0].on('error', () => {});
  }
  const slow = await start(await team.key());
  const unread = [];
  for (let n = 0; n < 33; n++) unread.push(await start(team.admin));
  try {
    await expect(text(unread[0]).then(({ length }) => length)).rejects.toThrow('aborted');
    expect(JSON.parse(await text(slow)).activity).toHaveLength(35);
  } finally {
    for (const response of unread) response.destroy();
  }
});
