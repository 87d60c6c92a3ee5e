// The time of a search over 50,000 blocks of 80 words, drawn by Zipf's law. See docs/performance.md.
import { describeMachine, interleaved, markdownTable, median, millisecondsOf } from './support/measure.js';
import { EMBEDDER_SETTINGS, loadMap, untilIndexed } from './support/search.js';
import { withServer } from './support/server.js';

const [MAPS, BLOCKS_ON_A_MAP, WORDS_IN_A_BODY] = [100, 500, 80];
const VOCABULARY = 50_000;
const ROUNDS = 101;
const COMMONEST = 'the of and to a in is that it for was on with as be at by this had not are but from or have'.split(
  ' ',
);

let seed = 1;
const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
const wordOfRank = (rank) => COMMONEST[rank - 1] ?? `w${rank.toString(36)}x`;
/** The chance of a word falls as one over its rank. */
const words = (amount) =>
  Array.from({ length: amount }, () => wordOfRank(Math.floor(VOCABULARY ** random()))).join(' ');

await withServer(async (server) => {
  const maps = [];
  const loading = await millisecondsOf(async () => {
    for (let map = 0; map < MAPS; map++) {
      const nodes = Array.from({ length: BLOCKS_ON_A_MAP }, (_, n) => ({
        ref: `n${n}`,
        title: words(4),
        content: words(WORDS_IN_A_BODY),
      }));
      maps.push(await loadMap(server, `Map ${map}`, nodes));
    }
    await untilIndexed(server);
  });
  // The server would do this by itself shortly; waiting for it here keeps it out of the timings.
  await server.sql('VACUUM ANALYZE');

  const searches = {
    'A rare word': (round) => server.tool('search', { query: wordOfRank(20_000 + round) }),
    'Three words': () => server.tool('search', { query: words(3) }),
    'A question of ten words': () => server.tool('search', { query: words(10) }),
    'The same, in one map': (round) =>
      server.tool('search_blocks', { query: words(10), boardId: maps[round % MAPS].boardId }),
  };
  const times = await interleaved(ROUNDS, Object.values(searches));
  const rows = Object.keys(searches).map((name, index) => {
    const p90 = times[index].toSorted((a, b) => a - b)[Math.floor(ROUNDS * 0.9)];
    return [name, median(times[index]).toFixed(1), p90.toFixed(1)];
  });
  console.log(markdownTable(['Search', 'Median ms', '90th percentile ms'], rows));
  const { items, model } = await untilIndexed(server);
  console.log(`\n${items} items, loaded and indexed in ${Math.round(loading / 1000)} s; model: ${model ?? 'none'}.`);
  console.log(`${await server.describeDatabase()}; ${describeMachine()}.`);
}, EMBEDDER_SETTINGS);
