import { mergeText, readable, type Sighting } from '../../../core/index.js';
import { type FieldRules, type OwnChange } from '../../readings/index.js';
import { Block } from './blocks.dto.js';

export type BlockTexts = Pick<Block, 'title' | 'metaDescription' | 'content'>;

export const BLOCK_RULES: FieldRules<BlockTexts> = {
  title: { label: 'title' },
  metaDescription: { label: 'description' },
  content: { label: 'body', merge: mergeText },
};

export const BLOCK_TEXTS = Object.keys(BLOCK_RULES) as (keyof BlockTexts)[];

export const { sightingOf: blockSighting } = readable(Block, {
  fields: BLOCK_TEXTS,
  sightingOf: (block) => sightingOfTexts(block, textsOf(block)),
});

export function blockItem(id: string): string {
  return `block:${id}`;
}

export function sightingOfTexts({ id, version }: Pick<Block, 'id' | 'version'>, values: Partial<BlockTexts>): Sighting {
  return { item: blockItem(id), version, values, id, mark: `[${id}]`, prose: BLOCK_TEXTS };
}

export function textsOf({ title, metaDescription, content }: BlockTexts): BlockTexts {
  return { title, metaDescription, content };
}

export function ownChangeOf(id: string, from: BlockTexts, to: BlockTexts): OwnChange {
  return { item: blockItem(id), from: textsOf(from), to: textsOf(to) };
}
