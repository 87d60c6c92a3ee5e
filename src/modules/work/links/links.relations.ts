import { relation, type ItemKind, type Relation, type Shape } from '../../../core/index.js';
import { Block } from '../../boards/index.js';
import { ItemLinks, LINKED_ITEMS, LINKS_SHOWN } from '../../items/index.js';
import { KbNode } from '../../knowledge-base/index.js';
import { SliceSummary } from '../../slices/index.js';

export const LINK_RELATIONS: Relation[] = [
  linksOf(Block, 'block', ({ id }) => id),
  linksOf(SliceSummary, 'slice', ({ id }) => String(id)),
  linksOf(KbNode, 'node', ({ key }) => key),
];

function linksOf<Parent extends object>(
  on: Shape<Parent>,
  kind: ItemKind,
  refOf: (parent: Parent) => string,
): Relation {
  return relation({
    on,
    name: 'links',
    summary: `The first ${LINKS_SHOWN} blocks, cards and nodes that it is linked to; itemLinks pages through them all`,
    type: LINKED_ITEMS,
    // Each linked item is checked by itself.
    permission: { role: 'viewer', reach: 'branch', toolset: 'any' },
    service: ItemLinks,
    load: (links, context, parents) => links.of(context, kind, parents.map(refOf)),
  });
}
