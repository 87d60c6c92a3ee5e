// The Graph tools on a large map. See docs/performance.md.
import { loadTree } from './support/maps.js';
import { interleaved, median } from './support/measure.js';
import { judged, printHeading, printTable } from './support/report.js';
import { withServer } from './support/server.js';

const BLOCKS = 5000;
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

await withServer(async (server) => {
  console.error(`Loading ${BLOCKS} blocks…`);
  const { boardId } = await loadTree(server, BLOCKS);
  const { blocks, links } = JSON.parse(await server.tool('get_graph', { boardId }));

  const rows = [];
  for (const { tool, args, limit = Infinity } of CALLS) {
    const [times] = await interleaved(ROUNDS, [() => server.tool(tool, { boardId, ...args })]);
    const name = [`\`${tool}\``, ...Object.values(args)].join(', ');
    rows.push([name, judged(median(times).toFixed(0), median(times) < limit), Math.max(...times).toFixed(0)]);
  }
  await printHeading(`Graph: ${blocks} blocks and ${links} links`);
  printTable(['Milliseconds', 'Median', 'Slowest'], rows);
});
