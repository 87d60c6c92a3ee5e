import { words } from './text.js';

const BLOCKS_IN_A_DOCUMENT = 500;
const CHILDREN = 8;

export const fragment = (nodes, edges = []) => ({ version: 'mmap.v1', kind: 'fragment', nodes, edges });
export const parentOf = (n) => Math.floor((n - 1) / CHILDREN);

/** One tree, in which every fifth block also has a cross link to a block far before it. Returns the ids in order. */
export async function loadTree(server, size) {
  const { id: boardId } = await server.rest('POST', '/boards', { name: `${size} blocks` });
  const ids = [];
  const refTo = (n) => ids[n] ?? `n${n}`;
  while (ids.length < size) {
    const numbers = Array.from({ length: Math.min(BLOCKS_IN_A_DOCUMENT, size - ids.length) }, (_, n) => ids.length + n);
    const nodes = numbers.map((n) => ({
      ref: refTo(n),
      title: words(5),
      parent: n > 0 ? refTo(parentOf(n)) : undefined,
    }));
    const edges = numbers
      .filter((n) => n % 5 === 4)
      .map((n) => ({ source: refTo(n), target: refTo(n >> 1), kind: 'goal' }));
    const made = await server.rest('POST', `/boards/${boardId}/blocks`, { document: fragment(nodes, edges) });
    ids.push(...nodes.map(({ ref }) => made.nodes[ref]));
  }
  return { boardId, ids };
}
