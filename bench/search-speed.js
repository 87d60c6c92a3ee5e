// The time of a search over 50,000 blocks of 80 words, drawn by Zipf's law. See docs/performance.md.
import { millisecondsOf, race } from './support/measure.js';
import { printHeading, printTable } from './support/report.js';
import { EMBEDDER_SETTINGS, loadMap, untilIndexed } from './support/search.js';
import { withServer } from './support/server.js';
import { wordOfRank, words } from './support/text.js';

const [MAPS, BLOCKS_ON_A_MAP, WORDS_IN_A_BODY] = [100, 500, 80];
const ROUNDS = 101;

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
  const times = Object.entries(await race(ROUNDS, searches));
  await printHeading('Search');
  printTable(
    ['Milliseconds', 'Median', 'p99'],
    times.map(([name, { median, p99 }]) => [name, median.toFixed(1), p99.toFixed(1)]),
  );
  const { items, model } = await untilIndexed(server);
  console.log(`\n${items} items, loaded and indexed in ${Math.round(loading / 1000)} s; model: ${model ?? 'none'}.`);
}, EMBEDDER_SETTINGS);
