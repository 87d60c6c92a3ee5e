// Scores search_blocks on a labelled set: [{name, notes: [{id, text, title?}], queries: [{query, relevant: [id]}]}].
// Each collection becomes a map, and its queries search that map. See docs/performance.md.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { EMBEDDER_SETTINGS, loadMap, untilIndexed } from './support/search.js';
import { withServer } from './support/server.js';

const DEPTH = 10;
const MAX_QUERY_LENGTH = 500;

const [file] = process.argv.slice(2);
if (!file) {
  console.error('Name a labelled set: npm run bench:search -- FILE');
  process.exit(1);
}
const collections = JSON.parse(readFileSync(resolve(process.env.INIT_CWD ?? '.', file), 'utf8'));

const discounted = (gains) => gains.reduce((sum, gain, rank) => sum + gain / Math.log2(rank + 2), 0);

function ndcg(found, relevant) {
  const ideal = discounted(Array(Math.min(relevant.size, DEPTH)).fill(1));
  return discounted(found.map((id) => Number(relevant.has(id)))) / ideal;
}

await withServer(async (server) => {
  const maps = [];
  for (const { name, notes } of collections) {
    // A block needs a title. The same one for all says nothing about any.
    maps.push(
      await loadMap(
        server,
        name,
        notes.map(({ title, text }, index) => ({ ref: `n${index}`, title: title || 'Note', content: text })),
      ),
    );
  }
  const { items, model } = await untilIndexed(server);

  const scores = [];
  const modes = new Set();
  for (const [index, { notes, queries }] of collections.entries()) {
    const { boardId, ids } = maps[index];
    const noteOf = new Map(notes.map((note, place) => [ids[`n${place}`], note.id]));
    for (const { query, relevant } of queries.filter((labelled) => labelled.relevant.length > 0)) {
      const { mode, hits } = JSON.parse(
        await server.tool('search_blocks', { boardId, query: query.slice(0, MAX_QUERY_LENGTH), limit: DEPTH }),
      );
      modes.add(mode);
      scores.push(
        ndcg(
          hits.map((hit) => noteOf.get(hit.blockId)),
          new Set(relevant),
        ),
      );
    }
  }
  const mean = scores.reduce((sum, score) => sum + score, 0) / scores.length;
  console.log(
    `nDCG@${DEPTH} ${mean.toFixed(4)} over ${scores.length} queries and ${items} notes (${[...modes].join(' and ')}; model: ${model ?? 'none'})`,
  );
}, EMBEDDER_SETTINGS);
