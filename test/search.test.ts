import { afterAll, beforeAll, beforeEach, describe, expect, jest, test } from '@jest/globals';
import { Logger } from '@nestjs/common';
import { SearchSources } from '../src/modules/search/sources.js';
import type { Client } from './support/client.js';
import { slowTest } from './support/depth.js';
import { useEmbeddingsEndpoint } from './support/embeddings.js';
import { eventually } from './support/eventually.js';
import { retryNow } from './support/jobs.js';
import { keyOf, Knowledge, section } from './support/knowledge.js';
import { newMap } from './support/maps.js';
import { TestServer, useServer } from './support/server.js';
import { newStore, type Store } from './support/store.js';
import type { Team } from './support/team.js';
import { importText, uploadFolder } from './support/transfer.js';

let team: Team;
let client: Client;

const blocks = (...texts: string[]) =>
  texts.map((text, n) => ({ ref: `n${n}`, title: `Note ${'abcdefghij'[n % 10]}`, content: text }));
const hitsFor = async (query: string, more = {}, who = client) => (await who.tool('search', { query, ...more })).hits;
const snippets = async (query: string, more = {}) => (await hitsFor(query, more)).map((hit) => hit.snippet);
const items = async (query: string, more = {}, who = client) =>
  (await hitsFor(query, more, who)).map((hit) => hit.item);

const longText = (seed: string) => Array.from({ length: 9000 }, (_, n) => `${seed}${n % 300}`).join(' ');

/** Watches how much text is read from the sources, and returns a function that gives the most read at once. */
function watchReads(server: TestServer) {
  const { mock } = jest.spyOn(server.app.get(SearchSources), 'load');
  return async () => {
    const reads = (await Promise.all(mock.results.map(({ value }) => value))) as { text: string }[][];
    return Math.max(...reads.map((documents) => documents.map((each) => each?.text).join('').length));
  };
}

describe('by keyword', () => {
  const server = useServer();
  const settled = () => eventually(async () => expect((await client.rest('GET', '/search/status')).settled).toBe(true));

  beforeEach(async () => {
    team = await server.team();
    client = await team.key();
  });

  test('a block’s item is taken as its id, and never as a map’s', async () => {
    const { id: boardId } = await client.tool('create_board', { name: 'Limits' });
    await client.tool('apply_map', { boardId, document: { nodes: blocks('A token bucket') } });
    const [item] = await items('bucket');
    const { id } = await client.tool('update_block', { id: item, patch: { title: 'Throttle' } });
    expect(item).toBe(`block:${id}`);
    expect(await client.text('get_board', { boardId, blockIds: [item], format: 'markdown' })).toContain('Throttle');
    expect((await client.tool('promote_block', { block_id: item })).slices).toMatchObject([{ title: 'Throttle' }]);
    expect(await client.refusal('get_board', { boardId: item })).toContain('must be a UUID');
  });

  test('questions, identifiers, punctuation and other scripts find their note, before and after it is posted', async () => {
    const cases = [
      ['why did we drop the windows?', 'Dropping the monthly window'],
      ['pay-3187', 'See PAY-3187 first'],
      ["don't", "Please don't"],
      ['src/a.ts', 'It is in src/a.ts'],
      ['"', 'A "quoted" word'],
      ['100%', 'Fully 100% sure'],
      ['a_b', 'The a_b column'],
      ['user', 'Call getUserName'],
      ['ecole zurich', 'Une École à Zürich'],
      ['部署', '明天部署api网关'],
      ['データ', 'データベースを移行する'],
      ['배포', '내일 배포를 합니다'],
      ['ПРИВЕТ', 'Привет, мир'],
    ];
    await newMap(
      client,
      blocks(...cases.map(([, text]) => text), 'PAY-3188 and 3187 apples, in src/b.ts', 'The axb column'),
    );
    const firsts = () => Promise.all(cases.map(async ([query]) => [query, (await snippets(query))[0]]));
    expect(await firsts()).toEqual(cases);
    await settled();
    expect(await firsts()).toEqual(cases);
  });

  test('a rare word outranks a common one, and a short note a long one', async () => {
    await newMap(
      client,
      blocks('cache cache cache', 'cache one', 'cache two', `quokka ${'padding '.repeat(20)}`, 'quokka'),
    );
    expect((await snippets('cache quokka'))[0]).toBe('quokka');
  });

  test('an edit or a deletion shows in the very next search', async () => {
    const { boardId, ids } = await newMap(client, blocks('walrus', 'narwhal'));
    await settled();
    await client.tool('update_block', { id: ids.n0, patch: { content: 'penguin' } });
    expect([await snippets('walrus'), await snippets('penguin')]).toEqual([[], ['penguin']]);
    await client.rest('DELETE', `/boards/${boardId}`);
    expect(await snippets('penguin narwhal')).toEqual([]);
    const { id } = await client.rest('GET', '/workspace');
    const left =
      'SELECT documents, words, (SELECT count(*) FROM search_postings WHERE scope = id) AS postings FROM search_scopes WHERE workspace_id = $1';
    expect(await server.sql(left, [id])).toEqual([{ documents: 0, words: 0, postings: 0 }]);
  });

  test("a word in a closed card's note or decision is found, with the passage around it", async () => {
    const card = await client.tool('create_slice', {
      title: 'Old idea',
      status: 'dropped',
      spec: 'Filler. '.repeat(200),
    });
    await client.tool('add_note', { slice: card.id, body: 'The quokka library leaked.' });
    await client.tool('append_decision', { slice_id: card.id, body: 'We chose wombat.' });
    expect(await hitsFor('did anyone ever try quokka here?')).toEqual([
      {
        item: card.ref,
        kind: 'slice',
        title: 'Old idea',
        snippet: expect.stringMatching(/^….*The quokka library leaked\./),
      },
    ]);
    expect([await items('wombat'), await items(card.ref), await items('wombat', { kinds: ['block'] })]).toEqual([
      [card.ref],
      [card.ref],
      [],
    ]);
  });

  test('knowledge is found as the branch has it, and on main once merged', async () => {
    const main = new Knowledge(client);
    for (const id of ['api', 'db']) await main.add(id, { document: [section('Why', 'walrus')] });
    const draft = await main.open();
    await draft.update('api', { document: [section('Why', 'penguin')] });
    await draft.write('delete_node', { id: 'db' });
    const { branch } = draft;
    expect([await items('penguin'), await items('walrus', { branch }), await items('penguin', { branch })]).toEqual([
      [],
      [],
      [keyOf('api')],
    ]);
    await draft.do('merge');
    expect([await items('penguin'), await items('walrus')]).toEqual([[keyOf('api')], []]);
  });

  test('access is applied before the limit, and search_blocks keeps to your own maps', async () => {
    const member = await team.member();
    const theirs = await newMap(client, blocks(...Array(80).fill('walrus walrus')));
    const mine = await newMap(member, [
      { ref: 'top', title: 'Walrus' },
      { ref: 'leaf', title: 'Another walrus, mentioned in passing', parent: 'top' },
    ]);
    const found = async (who: Client, more = {}) =>
      (await who.tool('search_blocks', { query: 'walrus', limit: 100, ...more })).hits.length;
    expect(await items('walrus', { limit: 1 }, member)).toEqual([`block:${mine.ids.top}`]);
    await team.admin.rest('PUT', `/boards/${theirs.boardId}/members/${member.userId}`, { role: 'viewer' });
    expect([await found(member), await found(member, { shared: true })]).toEqual([2, 82]);
    expect(await found(await team.key({ userId: member.userId, boardId: theirs.boardId }))).toBe(0);
    expect(await found(await team.key({ userId: member.userId, branchId: mine.ids.leaf }))).toBe(1);
    expect(await items('walrus', {}, await team.key({ toolsets: ['cards', 'work'] }))).toEqual([]);
  });

  slowTest('long blocks, cards and nodes are indexed, posted and quoted one at a time', async () => {
    const mostRead = watchReads(server);
    const texts = ['one', 'two', 'six'].map((seed) => `${longText(`${seed}word`)} quokka`);
    const files = Object.fromEntries(
      texts.map((text, n) => [`${n}.md`, text.replaceAll(/\d+/g, (d, at) => d + (at % 97))]),
    );
    await newMap(client, blocks(...texts));
    await importText(team.admin, 'cards.json', JSON.stringify(texts.map((spec, n) => ({ title: `Card ${n}`, spec }))));
    await team.admin.rest('POST', '/imports', { upload: await uploadFolder(team.admin, files) });
    expect(await snippets('quokka')).toEqual(Array(9).fill(expect.stringMatching(/^….*quokka/)));
    expect(await mostRead()).toBeLessThan(128 * 1024);
    await settled();
    const posters = 'SELECT DISTINCT xmin::text FROM search_documents WHERE words > 8000';
    expect(await server.sql(posters)).toHaveLength(9);
  });

  test('the reply says that it ranked by keyword, and why', async () => {
    expect(await client.tool('search_blocks', { query: 'anything' })).toEqual({
      mode: 'keyword',
      hits: [],
      notice: expect.stringContaining('THROUGHLINE_EMBEDDINGS'),
    });
  });
});

describe('by meaning', () => {
  const TOPICS = [/invoice|billing|money/i, /kitten|cat\b/i, /volcano/i];
  const endpoint = useEmbeddingsEndpoint((text) => {
    const vector = TOPICS.map((topic) => Number(topic.test(text)));
    return [...vector, Number(!vector.includes(1))];
  });
  const server = new TestServer();
  let store: Store;
  const embedded = () =>
    eventually(async () => {
      const status = await client.rest('GET', '/search/status');
      expect(status.embedded).toBe(status.items);
      return status;
    });

  beforeAll(async () => {
    store = await newStore();
    await server.start(store, endpoint.env);
  });
  afterAll(async () => {
    await server.stop();
    await store.remove();
  });
  beforeEach(async () => {
    team = await server.team();
    client = await team.key();
  });

  test('finds what shares no word, ranks agreement first, and can find nothing', async () => {
    await newMap(client, blocks('Invoices go out late', 'Billing talk', 'A kitten', 'Small talk'));
    await newMap(await team.member(), blocks('Secret invoices'));
    await embedded();
    expect(await client.tool('search', { query: 'volcano' })).toEqual({ mode: 'hybrid', hits: [] });
    const found = await snippets('money talk');
    expect([found[0], found.toSorted()]).toEqual([
      'Billing talk',
      ['Billing talk', 'Invoices go out late', 'Small talk'],
    ]);
  });

  test('a long body is matched by its passage, and only changed passages are embedded again', async () => {
    const filler = Array.from({ length: 600 }, (_, n) => `word${n}`).join(' ');
    const { ids } = await newMap(client, blocks(`${filler} A kitten sleeps.`));
    await embedded();
    expect((await snippets('cat'))[0]).toMatch(/^….*word5\d\d/);
    const asked = endpoint.texts.length;
    await client.tool('update_block', { id: ids.n0, patch: { bgColor: 'amber' } });
    await client.tool('update_block', { id: ids.n0, patch: { appendContent: ' It wakes.' } });
    await embedded();
    expect(endpoint.texts.slice(asked)).toEqual([expect.stringMatching(/It wakes\.$/)]);
  });

  test('with the model failing, writes go on and searches say that they ranked by keyword', async () => {
    endpoint.failing = true;
    await newMap(client, blocks('A kitten'));
    const reply = await client.tool('search', { query: 'kitten' }).finally(() => (endpoint.failing = false));
    expect(reply).toMatchObject({
      mode: 'keyword',
      hits: [{ snippet: 'A kitten' }],
      notice: expect.stringContaining('because'),
    });
    await embedded();
    expect(await snippets('cat')).toEqual(['A kitten']);
  });

  slowTest('a failure to embed is logged, and shows in the status until it is over', async () => {
    const warn = jest.spyOn(Logger.prototype, 'warn');
    endpoint.failing = true;
    await newMap(client, blocks('A volcano erupts'));
    await eventually(async () =>
      expect((await client.rest('GET', '/search/status')).notice).toMatch(/held up.*answered 503/),
    ).finally(() => (endpoint.failing = false));
    expect(warn).toHaveBeenCalledWith(expect.stringContaining('answered 503'));
    await retryNow(server);
    expect((await embedded()).notice ?? undefined).toBeUndefined();
  });

  test('long bodies are embedded one at a time', async () => {
    const mostRead = watchReads(server);
    await newMap(client, blocks(longText('oneword'), longText('twoword')));
    await embedded();
    expect(await mostRead()).toBeLessThan(128 * 1024);
  });

  slowTest('a change of model embeds everything again', async () => {
    await newMap(client, blocks('A kitten'));
    const { model } = await embedded();
    await server.stop();
    await server.start(store, { ...endpoint.env, THROUGHLINE_EMBEDDINGS_MODEL: 'another' });
    client = client.at(server.url);
    expect((await embedded()).model).not.toBe(model);
    expect(await snippets('cat')).toEqual(['A kitten']);
  });
});
