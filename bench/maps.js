// Writing to maps that arrange themselves.
import { fragment, loadTree, parentOf } from './support/maps.js';
import { figuresOf, millisecondsOf, race } from './support/measure.js';
import { withProcess } from './support/process.js';
import { judged, printHeading, printTable } from './support/report.js';
import { untilIndexed } from './support/search.js';
import { below, words } from './support/text.js';

const [NODES, LINKS] = [500, 1000];
const [SMALL, LARGE] = [50, 5000];
const [DOCUMENTS, ADDITIONS, EDITS] = [21, 50, 200];
/** How much more an edit on the large map may take and still count as costing the same. */
const SAME = 1.2;

/** A tree, and cross links between near neighbours for the rest of the count. */
function documentOf(bodyWords) {
  const nodes = Array.from({ length: NODES }, (_, n) => ({ ref: `n${n}`, title: words(5), content: words(bodyWords) }));
  const solid = nodes.slice(1).map(({ ref }, index) => ({ source: `n${parentOf(index + 1)}`, target: ref }));
  const cross = Array.from({ length: LINKS - solid.length }, (_, n) => {
    const source = 10 + (n % (NODES - 20));
    return { source: `n${source}`, target: `n${source + (n < NODES - 20 ? 1 : 2)}`, kind: 'goal' };
  });
  return fragment(nodes, [...solid, ...cross]);
}

/** Each on a new map, once the one before it has been indexed. */
async function timeDocuments(server, bodyWords) {
  const times = [];
  while (times.length < DOCUMENTS) {
    const { id: boardId } = await server.json('create_board', { name: 'Applied' });
    const document = documentOf(bodyWords);
    times.push(await millisecondsOf(() => server.tool('apply_map', { boardId, document })));
    await untilIndexed(server);
  }
  return figuresOf(times);
}

await withProcess(async (server) => {
  const [bare, full] = [await timeDocuments(server, 0), await timeDocuments(server, 80)];
  const [small, large] = [await loadTree(server, SMALL), await loadTree(server, LARGE)];
  await untilIndexed(server);
  const anyOf = ({ ids }) => ids[below(ids.length)];
  const edit = (map) => () => server.tool('update_block', { id: anyOf(map), patch: { content: words(80) } });
  const edits = await race(EDITS, { small: edit(small), large: edit(large) });
  const { addition } = await race(ADDITIONS, {
    addition: () => {
      const document = fragment([{ ref: 'new', title: words(5), parent: anyOf(large) }]);
      return server.tool('apply_map', { boardId: large.boardId, document });
    },
  });

  const rows = [
    ['apply_map of 500 nodes and 1,000 links', bare, 300],
    ['The same with 80-word bodies', full, 500],
    ['One new block on a map of 5,000', addition, 400],
    ['A body edit on a map of 50', edits.small],
    ['A body edit on a map of 5,000', edits.large, edits.small.median * SAME],
  ];
  await printHeading('Maps');
  printTable(
    ['Milliseconds', 'Median', 'p99'],
    rows.map(([name, times, limit = Infinity]) => [
      name,
      judged(times.median.toFixed(1), times.median <= limit),
      times.p99.toFixed(1),
    ]),
  );
  console.log(`\nResident afterwards: ${(await server.megabytes()).toFixed(0)} MB.`);
});
