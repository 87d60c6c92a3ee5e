/** @wholeOn postgres */
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Settings } from '../../src/platform/index.js';
import { startServer } from '../../src/server.js';
import type { Client } from '../support/client.js';
import { seedFor, WHOLE } from '../support/depth.js';
import { keyOf, Knowledge, section } from '../support/knowledge.js';
import { useSharedServer, useServer } from '../support/server.js';
import { onPostgres } from '../support/store.js';
import type { Team } from '../support/team.js';

/** Each item has these parts, and each edit puts a word that was never used before in one of them. */
const PARTS = ['Goal', 'Risk', 'Plan'];
const FIRST = PARTS.map((part) => `${part}0`);
const wordsIn = (text: string) => PARTS.map((part) => new RegExp(`${part}\\d+`).exec(text)?.[0]);
const asProse = (words: string[]) => words.map((word) => `It is ${word}.`).join('\n\n');
const asContent = (words: string[]) => ({ document: words.map((word, n) => section(PARTS[n], `It is ${word}.`)) });

/** Both return the text of the reply. */
interface Item {
  read(client: Client, transport: number): Promise<string>;
  write(client: Client, transport: number, words: string[]): Promise<string>;
}
type Calls = [tool: [string, object], rest: [string, string, object?], graphql: [string, object?]];

async function send(client: Client, transport: number, [tool, rest, graphql]: Calls) {
  if (transport === 0) return (await client.call(...tool)).text;
  return transport === 1 ? (await client.request(...rest)).text : JSON.stringify(await client.graphql(...graphql));
}

function item(reads: Calls, writes: (words: string[]) => Calls): Item {
  return {
    read: (client, transport) => send(client, transport, reads),
    write: (client, transport, words) => send(client, transport, writes(words)),
  };
}

async function newItems(person: Client): Promise<Item[]> {
  const card = await person.rest('POST', '/slices', { title: 'Card', spec: asProse(FIRST) });
  const { id: boardId } = await person.rest('POST', '/boards', { name: 'Map' });
  const document = { version: 'mmap.v1', kind: 'fragment', nodes: [{ ref: 'a', title: 'A', content: asProse(FIRST) }] };
  const id = (await person.rest('POST', `/boards/${boardId}/blocks`, { document })).nodes.a;
  const knowledge = new Knowledge(person);
  await knowledge.add('api', asContent(FIRST));
  const [nodePath, node] = [`/knowledge/nodes/${keyOf('api')}`, 'kind: "component", id: "api"'];
  return [
    item(
      [['get_slice', { slice: card.ref }], ['GET', `/slices/${card.id}`], [`{ slice(id: "${card.id}") { spec } }`]],
      (words) => [
        ['update_slice', { slice_id: card.id, spec: asProse(words) }],
        ['PATCH', `/slices/${card.id}`, { spec: asProse(words) }],
        [`mutation ($text: String) { updateSlice(id: "${card.id}", spec: $text) { id } }`, { text: asProse(words) }],
      ],
    ),
    item([['get_board', { boardId }], ['GET', `/blocks/${id}`], [`{ block(id: "${id}") { content } }`]], (words) => [
      ['update_block', { id, patch: { content: asProse(words) } }],
      ['PATCH', `/blocks/${id}`, { content: asProse(words) }],
      [
        `mutation ($text: String) { updateBlock(id: "${id}", patch: { content: $text }) { id } }`,
        { text: asProse(words) },
      ],
    ]),
    item(
      [['kb_read', knowledge.args('get', { id: 'api' })], ['GET', nodePath], [`{ node(${node}) { content } }`]],
      (words) => [
        ['kb_write', knowledge.args('update', { id: 'api', content_json: JSON.stringify(asContent(words)) })],
        ['PUT', nodePath, { content: asContent(words) }],
        [`mutation ($content: JSON) { updateNode(${node}, content: $content) { id } }`, { content: asContent(words) }],
      ],
    ),
  ];
}

/** A person, and two assistants that share a key. */
async function callersOf(team: Team) {
  const shared = await team.key();
  return [team.admin, ...['one', 'two'].map((name) => shared.with({ 'throughline-instance': name }))];
}

const oneOfThree = fc.nat(2);
const STEP = fc.record({
  who: oneOfThree,
  what: oneOfThree,
  transport: oneOfThree,
  server: fc.nat(1),
  edits: fc.option(oneOfThree, { freq: 4 }),
});

/** Each caller edits its own copy, which it brings up to date only from what replies show it. */
function expectNoEditToVanish(newTeam: () => Promise<Team>, urls: string[]) {
  const walk = fc.asyncProperty(fc.array(STEP, { minLength: 45, maxLength: 45 }), async (steps) => {
    const team = await newTeam();
    const [callers, items, observer] = [
      await callersOf(team),
      await newItems(team.admin),
      await team.key({ readOnly: true }),
    ];
    const copies = callers.map(() => items.map(() => FIRST));
    const stored = items.map(() => FIRST);
    for (const caller of callers) for (const { read } of items) await read(caller, 0);

    for (const [n, { who, what, transport, server, edits }] of steps.entries()) {
      const [caller, { read, write }, copy] = [
        callers[who].at(urls[server % urls.length]),
        items[what],
        copies[who][what],
      ];
      const sent = edits === null ? undefined : copy.with(edits, `${PARTS[edits]}${n + 1}`);
      const reply = await (sent ? write(caller, transport, sent) : read(caller, transport));
      const collides = sent && copy[edits] !== stored[what][edits];
      expect(reply.includes('collides')).toBe(Boolean(collides));
      if (sent && !collides) stored[what] = stored[what].with(edits, sent[edits]);
      expect(wordsIn(await read(observer, 1))).toEqual(stored[what]);
      copies[who][what] = wordsIn(reply).every(Boolean) ? wordsIn(reply) : sent;
    }
  });
  const numRuns = Number(process.env.PROPERTY_RUNS ?? (WHOLE ? 8 : 1));
  return fc.assert(walk, { numRuns, seed: seedFor(`no lost edits ${urls.length}`), endOnFailure: true });
}

describe('one server', () => {
  const server = useSharedServer();

  test('no acknowledged edit vanishes unless its overwriter had read it', () =>
    expectNoEditToVanish(() => server.team(), [server.url]));
});

(onPostgres ? describe : describe.skip)('two servers on one database', () => {
  const server = useServer();

  test('that holds whichever server a call reaches, and for edits at the same moment', async () => {
    const other = await startServer(new Settings(server.store.env));
    try {
      await expectNoEditToVanish(() => server.team(), [server.url, other.url]);
      const team = await server.team();
      const callers = await callersOf(team);
      for (const { read, write } of await newItems(team.admin)) {
        for (const caller of callers) await read(caller.at(server.url), 0);
        const at = (n: number) => callers[n].at(n % 2 ? server.url : other.url);
        await Promise.all(PARTS.map((part, n) => write(at(n), n, FIRST.with(n, `${part}1`))));
        expect(wordsIn(await read(team.admin, 1))).toEqual(PARTS.map((part) => `${part}1`));
      }
    } finally {
      await other.app.close();
    }
  });
});
