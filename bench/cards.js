// The everyday card calls, beside a bare ping, a peer on the same data, and ten times as many cards.
import assert from 'node:assert/strict';
import { cardOf, loadCards, makeCards } from './support/cards.js';
import { race } from './support/measure.js';
import { entityOf, withPeer } from './support/peer.js';
import { withProcess } from './support/process.js';
import { judged, printHeading, printTable } from './support/report.js';
import { untilIndexed } from './support/search.js';
import { below, rareWordOf } from './support/text.js';

const [SMALL, LARGE] = [10_000, 100_000];
const [ROUNDS, WARM_UP, PEER_ROUNDS] = [500, 100, 50];
const [MIN_LEAD, MAX_FLOORS, MAX_GROWTH] = [10, 4, 1.5];

const readsOf = (server, { size, areas }) => ({
  ping: () => server.ping(),
  get_slice: () => server.tool('get_slice', { slice: 1 + below(size) }),
  'list_slices, rare word': async () =>
    assert((await server.json('list_slices', { query: rareWordOf(below(size)) })).total > 0),
  'list_slices, 50 rows': (round) => server.tool('list_slices', { area_id: areas[round % areas.length], limit: 50 }),
  get_project_state: () => server.tool('get_project_state', {}),
});

const writesOf = (server, { size, areas }) => ({
  create_slice: (round) =>
    server.tool('create_slice', { ...cardOf(size + round), area_id: areas[round % areas.length] }),
  claim_slice: async () => assert((await server.json('claim_slice', {})).claim),
});

function timePeer(cards) {
  return withPeer(cards, async (peer) => {
    const entityFor = (round) => entityOf({ ...cardOf(SMALL + round), id: SMALL + round + 1, area: 'Area 0' });
    const times = await race(PEER_ROUNDS, {
      get_slice: () => peer.tool('open_nodes', { names: [`card-${1 + below(SMALL)}`] }),
      'list_slices, rare word': () => peer.tool('search_nodes', { query: rareWordOf(below(SMALL)) }),
      create_slice: (round) => peer.tool('create_entities', { entities: [entityFor(round)] }),
    });
    return { times, megabytes: await peer.megabytes() };
  });
}

/** One size after the other, so that what a server does in the background slows its own calls and no others. */
function timeSize(cards) {
  return withProcess(async (server) => {
    const store = { size: cards.length, areas: await loadCards(server, cards) };
    const times = await race(ROUNDS, readsOf(server, store), WARM_UP);
    for (const [name, write] of Object.entries(writesOf(server, store))) {
      Object.assign(times, await race(ROUNDS, { [name]: write }, WARM_UP));
      await untilIndexed(server);
    }
    return { times, megabytes: await server.megabytes() };
  });
}

const cards = makeCards(LARGE);
const peer = await timePeer(cards.slice(0, SMALL));
const small = await timeSize(cards.slice(0, SMALL));
const large = await timeSize(cards);

const both = ({ median, p99 }) => `${median.toFixed(1)} / ${p99.toFixed(1)}`;
const multiple = (name, other) => small.times[name].median / small.times[other].median;

function standingOf(name, { median }) {
  if (name in peer.times) {
    const [lead, floors] = [peer.times[name].median / median, multiple(name, 'ping')];
    return `${judged(`${lead.toFixed(1)} times as fast`, lead >= MIN_LEAD)}, ${judged(`${floors.toFixed(1)} floors`, floors <= MAX_FLOORS)}`;
  }
  const gets = multiple(name, 'get_slice');
  const isMet = { 'list_slices, 50 rows': gets <= 2, get_project_state: gets <= 5 || median <= 15 }[name];
  return isMet === undefined ? '' : judged(`${gets.toFixed(1)} times get_slice`, isMet);
}

await printHeading('Cards');
printTable(
  ['Median / p99, ms', 'Peer', '10,000 cards', 'Standing', '100,000 cards', 'Growth'],
  Object.entries(small.times).map(([name, times]) => {
    const growth = large.times[name].median / times.median;
    const rival = name in peer.times ? both(peer.times[name]) : '';
    const grown = [both(large.times[name]), judged(growth.toFixed(2), growth <= MAX_GROWTH)];
    return [name, rival, both(times), standingOf(name, times), ...grown];
  }),
);
const resident = [peer, small, large].map(({ megabytes }) => megabytes.toFixed(0));
console.log(
  `\nResident afterwards: the peer ${resident[0]} MB, and the two servers ${resident[1]} and ${resident[2]} MB.`,
);
