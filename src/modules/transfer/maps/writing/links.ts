import type { EdgeLook, FlatDocument } from '../../../boards/index.js';

export interface Link extends EdgeLook {
  source: string;
  target: string;
  isSolid: boolean;
}

/** Returns the links from parents first, then the cross links, which point at their targets unless they say otherwise. */
export function linksOf({ nodes, edges }: FlatDocument): Link[] {
  return [
    ...nodes.flatMap(({ id, parent, parentLink }) =>
      parent ? { ...parentLink, source: parent, target: id, isSolid: true } : [],
    ),
    ...edges.map((edge) => ({ ...edge, direction: edge.direction ?? 'end', isSolid: false })),
  ];
}
