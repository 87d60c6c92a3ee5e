import { setTimeout as sleep } from 'node:timers/promises';

const NODES_IN_A_CALL = 500;

/** The embedder that the environment names. Unlike the server, a benchmark that was given none uses none. */
export const EMBEDDER_SETTINGS = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => name.startsWith('THROUGHLINE_EMBEDDINGS')),
);

/** A new map of the nodes. Returns its id, and each block's id by ref. */
export async function loadMap(server, name, nodes) {
  const { id: boardId } = await server.rest('POST', '/boards', { name });
  const ids = {};
  for (let from = 0; from < nodes.length; from += NODES_IN_A_CALL) {
    const document = { nodes: nodes.slice(from, from + NODES_IN_A_CALL) };
    Object.assign(ids, (await server.rest('POST', `/boards/${boardId}/blocks`, { document })).nodes);
  }
  return { boardId, ids };
}

export async function untilIndexed(server) {
  for (let shown; ; await sleep(1000)) {
    const { items, embedded, settled, model, notice } = await server.rest('GET', '/search/status');
    if (settled && (model === null || embedded === items)) return { items, model };
    const progress = notice ?? `${embedded} of ${items} embedded`;
    if (model !== null && progress !== shown) console.error((shown = progress));
  }
}
