import type { RawInput } from '../../../core/index.js';

const KEY = /^([^/]+)\/([^/]+)\/(.+)$/;
const ENDS = [
  { source: 'source', kind: 'kind', id: 'id' },
  { source: 'dstSource', kind: 'dstKind', id: 'dstId' },
];

/** Search, diffs and history name a node by its key, so an id that comes with no kind is read as one. */
export function splitKeys(input: RawInput): RawInput {
  const split = { ...input };
  for (const end of ENDS) {
    const sent = input[end.id];
    const parts = typeof sent === 'string' && !input[end.kind] && KEY.exec(sent.trim());
    if (!parts) continue;
    const [, source, kind, id] = parts;
    // Beside another source, it is an id with slashes whose kind was forgotten.
    if (input[end.source] && input[end.source] !== source) continue;
    Object.assign(split, { [end.source]: source, [end.kind]: kind, [end.id]: id });
  }
  return split;
}
