import { readable, type Sighting } from '../../../core/index.js';
import { BLOCK_SETTINGS, BLOCK_TEXTS, sightingOfBlock, valuesOf } from '../blocks/block-readings.js';
import { DocumentNode } from './read.dto.js';

const FIELDS = [...BLOCK_TEXTS, ...BLOCK_SETTINGS];

readable(DocumentNode, {
  fields: FIELDS,
  sightingOf(node) {
    const texts = nodeSighting(node);
    if (node.version === undefined) return texts;
    const { content: _body, ...others } = valuesOf({ ...node, parentId: node.parent });
    // A document leaves out what is empty, and has the parent under another name.
    const omitted = FIELDS.filter((name) => name === 'parentId' || !(name === 'content' ? node.content : name in node));
    return { ...texts, values: { ...others, ...texts.values }, omitted };
  },
});

/** Returns a block's texts, which is all that markdown shows. An outline has no bodies, and a document of styles no version. */
export function nodeSighting(node: DocumentNode): Sighting {
  const { id, version, title, metaDescription = null, content = '', contentLength } = node;
  if (version === undefined) return sightingOfBlock({ id, version: 0 }, {});
  return sightingOfBlock({ id, version }, { title, metaDescription, ...(!contentLength && { content }) });
}
