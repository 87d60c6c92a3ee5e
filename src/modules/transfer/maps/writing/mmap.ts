import type { FlatDocument } from '../../../boards/index.js';

export function toMmap({ version, kind, name, desc, arrange, style, nodes, edges }: FlatDocument): string {
  const blocks = nodes.map(({ version: _version, links: _links, ...node }) => node);
  return `${JSON.stringify({ version, kind, name, desc, arrange, style, nodes: blocks, edges }, null, 2)}\n`;
}
