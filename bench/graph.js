// The Graph tools on a large map. See docs/performance.md.
import { describeMachine, interleaved, markdownTable, median } from './support/measure.js';
import { withServer } from './support/server.js';

const BLOCKS = 5000;
const BLOCKS_IN_A_DOCUMENT = 500;
const CHILDREN = 8;
const ROUNDS = 5;
const MAX_MS = 1000;

const CALLS = [
  { tool: 'get_graph', args: {}, limit: MAX_MS },
  { tool: 'get_graph', args: { detail: 'full' }, limit: MAX_MS },
  { tool: 'review_map', args: { format: 'none' }, limit: MAX_MS },
  { tool: 'find_missing_links', args: {} },
  { tool: 'get_edge_signal', args: { signal: 'coEdit' } },
  { tool: 'review_map', args: { format: 'png' } },
];

/** One tree, in which every fifth block also has a cross link to a block far before it. */
async function loadMap(server) {
  const { id: boardId } = await server.rest('POST', '/boards', { name: 'Large' });
  const ids = {};
  const refTo = (n) => ids[`n${n}`] ?? `n${n}`;
  for (let first = 0; first < BLOCKS; first += BLOCKS_IN_A_DOCUMENT) {
    const numbers = Array.from({ length: BLOCKS_IN_A_DOCUMENT }, (_, index) => first + index);
    const nodes = numbers.map((n) => ({
      ref: refTo(n),
      title: `Topic ${n} of the large map`,
      parent: n > 0 ? refTo(Math.floor((n - 1) / CHILDREN)) : undefined,
    }));
    const edges = numbers
      .filter((n) => n % 5 === 4)
      .map((n) => ({ source: refTo(n), target: refTo(n >> 1), kind: 'goal' }));
    const document = { version: 'mmap.v1', kind: 'fragment', nodes, edges };
    Object.assign(ids, (await server.rest('POST', `/boards/${boardId}/blocks`, { document })).nodes);
  }
  return boardId;
}

await withServer(async (server) => {
  console.error(`Loading ${BLOCKS} blocks…`);
  const boardId = await loadMap(server);
  const { blocks, links } = JSON.parse(await server.tool('get_graph', { boardId }));

  const rows = [];
  for (const { tool, args, limit = Infinity } of CALLS) {
    const [times] = await interleaved(ROUNDS, [() => server.tool(tool, { boardId, ...args })]);
    const missed = median(times) >= limit;
    if (missed) process.exitCode = 1;
    const name = [`\`${tool}\``, ...Object.values(args)].join(', ');
    rows.push([name, median(times).toFixed(0) + (missed ? ' MISSED' : ''), Math.max(...times).toFixed(0)]);
  }
  console.log(`${await server.describeDatabase()}; ${describeMachine()}`);
  console.log(`Milliseconds over ${ROUNDS} calls, on ${blocks} blocks and ${links} links\n`);
  console.log(markdownTable(['Call', 'Median', 'Slowest'], rows));
});
