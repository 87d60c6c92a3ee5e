import { readable } from '../../../core/index.js';
import { BLOCK_TEXTS, sightingOfTexts } from '../blocks/block-readings.js';
import { DocumentNode } from './read.dto.js';

/** A document leaves out an empty body or description. An outline has no bodies, and a document of styles no version. */
export const { sightingOf: nodeSighting } = readable(DocumentNode, {
  fields: BLOCK_TEXTS,
  sightingOf({ id, version, title, metaDescription = null, content = '', contentLength }) {
    if (version === undefined) return sightingOfTexts({ id, version: 0 }, {});
    const texts = { title, metaDescription, ...(!contentLength && { content }) };
    const omitted = [metaDescription ? [] : 'metaDescription', content ? [] : 'content'].flat();
    return { ...sightingOfTexts({ id, version }, texts), omitted };
  },
});
