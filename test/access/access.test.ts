/** @wholeOn postgres */
// Walks every declared operation, so a new one is covered without being named here. If it takes a new kind of id,
// this fails until world.ts has one to aim it at.
import { beforeAll, describe, expect, jest, test } from '@jest/globals';
import { APIS } from '../../src/app.module.js';
import { writes, type Operation } from '../../src/core/index.js';
import type { Client } from '../support/client.js';
import { oneIn, seedFor, WHOLE } from '../support/depth.js';
import { eventually } from '../support/eventually.js';
import { newMap } from '../support/maps.js';
import { useServer } from '../support/server.js';
import { idsIn, samplesFor, type IdSource } from './sample-inputs.js';
import { documentFor, graphql, mcp, rest, waysToSend, type Outcome, type Transport } from './transports.js';
import { FOR_ADMINS, furnishedWorld, INTERNAL, OF_A_COLLEAGUE, PRIVATE, type World } from './world.js';

const server = useServer();
const OPERATIONS = APIS.flatMap((api) => api.operations);
const WATCHES = APIS.flatMap((api) => api.watches ?? []);

const CHANGES_BY_ITSELF = ['lastUsedAt', 'settled', 'since'];
/** The last section of a card's context, whose ties fall differently as the index catches up. */
const RELATED_BY_SEARCH = /## Related(\\.|[^"\\])*/;
/** The digest's heading, which names the minute a day ago. */
const DIGEST_START = /# Digest since [\d :-]+/;

/** All that the admin can read, less what changes by itself. */
async function viewOf(seen: World) {
  const unfinished =
    'SELECT FROM events WHERE seq IS NULL UNION ALL SELECT FROM jobs WHERE attempts = 0 OR leased_until IS NOT NULL';
  await eventually(async () => expect(await server.sql(unfinished)).toEqual([]));
  const view = {};
  for (const operation of OPERATIONS.filter((candidate) => !writes(candidate))) {
    const [{ input }] = samplesFor(operation, idsIn(seen));
    const [{ text }] = await rest(seen.team.admin, operation, input);
    view[operation.name] = JSON.parse(text.replace(RELATED_BY_SEARCH, '').replace(DIGEST_START, ''), (key, value) =>
      CHANGES_BY_ITSELF.includes(key) ? undefined : value,
    );
  }
  return view;
}

interface Stranger {
  client(world: World): Promise<Client>;
  mustNotSee: string[];
  /** Whether writes that name nothing land in a workspace of their own. */
  elsewhere?: boolean;
  /** Writes that are theirs to make, and so are not tried. */
  mayWrite?: string[];
  /** Which reads they may make. By default any, so long as it shows nothing hidden. */
  mayRead?(operation: Operation): boolean;
}

/** The admin's assistant reads what the admin wrote, but acts as an editor. */
const BEYOND_ASSISTANTS = [FOR_ADMINS, OF_A_COLLEAGUE];

const STRANGERS: Record<string, Stranger> = {
  'an outsider': {
    client: async () => (await server.team()).admin,
    mustNotSee: [PRIVATE, INTERNAL, ...BEYOND_ASSISTANTS],
    elsewhere: true,
  },
  'a viewer': { client: ({ team }) => team.member('viewer'), mustNotSee: [PRIVATE, ...BEYOND_ASSISTANTS] },
  'a key narrowed to another map': {
    client: async ({ team }) => team.key({ boardId: (await newMap(team.admin)).boardId }),
    mustNotSee: [PRIVATE, INTERNAL, ...BEYOND_ASSISTANTS],
  },
  'a read-only key': { client: ({ team }) => team.key({ readOnly: true }), mustNotSee: BEYOND_ASSISTANTS },
  'an integration key': {
    client: ({ team }) => team.key({ kind: 'integration' }),
    mustNotSee: [PRIVATE, ...BEYOND_ASSISTANTS],
    mayWrite: ['reportCheck', 'withdrawCheck', 'findMissingCommits', 'addCommits', 'reportGitBranches'],
    mayRead: ({ name, permission }) => permission.toolset === 'cards' || name === 'staleNodes',
  },
};

/** A walk makes some hundreds of calls. */
jest.setTimeout(240_000);

// Strangers change nothing, or a test fails, so they can all try the same world.
let world: World;
const clients: Record<string, Client> = {};
beforeAll(async () => {
  world = await furnishedWorld(server);
  for (const [who, { client }] of Object.entries(STRANGERS)) clients[who] = await client(world);
});

/** The samples that the admin is turned away with. */
async function unrealSamples(own: World, operation: Operation) {
  const turnedAway = [];
  for (const [index, { input }] of samplesFor(operation, idsIn(own)).entries()) {
    const [{ refused, text }] = await rest(own.team.admin, operation, input);
    // An earlier sample may have done the deed already, and a rule may object to a made-up value.
    // A sample has one optional id at most, and some operations need a particular one, or a time with it.
    const excused =
      /"code":"refused"|exactly one of `|needs `since`/.test(text) ||
      (index > 0 && /"code":"conflict"|There is no (node|link) /.test(text));
    if (refused && !excused) turnedAway.push({ operation: operation.name, input, text });
  }
  return turnedAway;
}

test('the samples are real: the admin gets through with each', async () => {
  const deletes = (operation: Operation) => Number(operation.route.startsWith('DELETE'));
  let own = await furnishedWorld(server);
  const turnedAway = [];
  for (const operation of oneIn(8, 'real samples', OPERATIONS).toSorted((a, b) => deletes(a) - deletes(b))) {
    if ((await unrealSamples(own, operation)).length === 0) continue;
    // Earlier operations may have used up what this one is aimed at.
    own = await furnishedWorld(server);
    turnedAway.push(...(await unrealSamples(own, operation)));
  }
  expect(turnedAway).toEqual([]);
});

/** A sample sends each of its operations over one transport only. */
const anyOne =
  (subject: string): Transport =>
  async (client, operation, input) => {
    const ways = waysToSend(operation, input);
    return [await ways.at(seedFor(`${subject} ${operation.name}`) % ways.length).send(client)];
  };

const problemsWith = (who: string, { refused, text }: Outcome, mustBeRefused: boolean) => [
  ...STRANGERS[who].mustNotSee.filter((marker) => text.includes(marker)).map((marker) => `saw ${marker}`),
  ...(mustBeRefused && !refused ? ['was let through'] : []),
  ...(text.includes('The server failed') ? ['broke the server'] : []),
];

/** Tries the operations as the stranger, and returns what should not have happened. */
async function walk(who: string, send: Transport) {
  const { elsewhere, mayWrite, mayRead } = STRANGERS[who];
  const findings = [];
  for (const operation of oneIn(3, who, OPERATIONS)) {
    if (mayWrite?.includes(operation.name)) continue;
    const mustBeRefused = writes(operation) || mayRead?.(operation) === false;
    const samples = samplesFor(operation, idsIn(world));
    const named = elsewhere ? [{ input: { ...samples[0].input, workspace: world.team.slug }, aimed: true }] : [];
    for (const { input, aimed } of [...samples, ...named]) {
      // What every role may write is the person's own, such as a key; the outsider's unaimed writes are theirs too.
      if (writes(operation) && !aimed && !mayWrite && (elsewhere || operation.permission.role === 'viewer')) continue;
      for (const outcome of await send(clients[who], operation, input))
        for (const problem of problemsWith(who, outcome, mustBeRefused))
          findings.push({ who, operation: operation.name, input, problem, ...outcome });
    }
  }
  return findings;
}

/** A view takes a second, so the one after a walk is also the one before the next. */
let lastView: object | undefined;

async function expectHarmless(walks: [who: string, send: Transport][]) {
  const before = lastView ?? (await viewOf(world));
  const findings = [];
  for (const [who, send] of walks) findings.push(...(await walk(who, send)));
  lastView = await viewOf(world);
  expect(findings).toEqual([]);
  expect(lastView).toEqual(before);
}

if (WHOLE) {
  describe.each(Object.keys(STRANGERS))('%s', (who) => {
    test.each(Object.entries({ mcp, rest, graphql }))('sees nothing hidden and changes nothing over %s', (_via, send) =>
      expectHarmless([[who, send]]),
    );
  });
} else {
  test('no stranger sees anything hidden or changes anything', () =>
    expectHarmless(Object.keys(STRANGERS).map((who) => [who, anyOne(who)])));
}

test.each(Object.keys(STRANGERS))('%s hears nothing hidden by subscription', async (who) => {
  const listen = (client: Client) =>
    Promise.all(
      WATCHES.map((watch) => {
        const [{ input }] = samplesFor(watch, idsIn(world));
        return client.subscribe(documentFor('subscription', watch, input, false), input);
      }),
    );
  const [theirs, admins] = [await listen(clients[who]), await listen(world.team.admin)];
  await world.stir();
  await eventually(() =>
    expect(WATCHES.filter((_watch, index) => admins[index].received.length === 0).map(({ name }) => name)).toEqual([]),
  );
  await Promise.all([...theirs, ...admins].map((stream) => stream.close()));
  expect(problemsWith(who, { refused: false, text: JSON.stringify(theirs) }, false)).toEqual([]);
});

test('what an outsider may not see answers exactly as what does not exist', async () => {
  const { admin: outsider } = await server.team();
  const nothing: IdSource = (kind, field) => {
    const id = idsIn(world)(kind, field);
    // These belong to no workspace.
    if (['catalogSkill', 'consentRequest'].includes(kind)) return id;
    return typeof id === 'number' ? id + 1_000_000 : String(id).replace(/^.{8}/, '00000000');
  };
  const shapeOf = ([{ text }]: Outcome[]) => text.replaceAll(/[\da-f]{8}(-[\da-f]{4}){0,3}(-[\da-f]{12})?|\d+/g, '#');
  for (const operation of oneIn(3, 'hidden or missing', OPERATIONS)) {
    const [hidden, missing] = [samplesFor(operation, idsIn(world)), samplesFor(operation, nothing)];
    for (const [index, { input, aimed }] of hidden.entries()) {
      if (!aimed) continue;
      const answers = [await rest(outsider, operation, input), await rest(outsider, operation, missing[index].input)];
      expect([operation.name, shapeOf(answers[0])]).toEqual([operation.name, shapeOf(answers[1])]);
    }
  }
});
