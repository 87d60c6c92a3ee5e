import { mergeText, readable, type FieldValues, type Sighting } from '../../../core/index.js';
import { type FieldRules, type OwnChange } from '../../readings/index.js';
import { STYLE_FIELDS } from './block-row.js';
import { Block, type BlockPatch } from './blocks.dto.js';

export type BlockTexts = Pick<Block, 'title' | 'metaDescription' | 'content'>;
export type BlockValues = Omit<{ [Name in keyof BlockPatch]: BlockPatch[Name] }, 'appendContent'>;

const TEXT_RULES: FieldRules<BlockTexts> = {
  title: { label: 'title' },
  metaDescription: { label: 'description' },
  content: { label: 'body', merge: mergeText },
};
const POSITION = ['positionX', 'positionY'] as const;
const LOOK = [...STYLE_FIELDS, 'width', 'height'] as const;
const PLACE = ['parentId', ...POSITION] as const;

export const BLOCK_TEXTS = Object.keys(TEXT_RULES) as (keyof BlockTexts)[];
export const BLOCK_SETTINGS = [...LOOK, ...PLACE];

export const BLOCK_RULES = {
  ...TEXT_RULES,
  ...Object.fromEntries(LOOK.map((name) => [name, { label: 'look', isSetting: true }])),
  ...Object.fromEntries(PLACE.map((name) => [name, { label: 'place', isSetting: true }])),
} as FieldRules<BlockValues>;

export const { sightingOf: blockSighting } = readable(Block, {
  fields: Object.keys(BLOCK_RULES),
  sightingOf: (block) => sightingOfBlock(block, valuesOf(block)),
});

export function blockItem(id: string): string {
  return `block:${id}`;
}

export function sightingOfBlock({ id, version }: Pick<Block, 'id' | 'version'>, values: FieldValues): Sighting {
  return { item: blockItem(id), version, values, id, mark: `[${id}]`, prose: BLOCK_TEXTS, drifting: POSITION };
}

export function valuesOf(block: Partial<Block>): FieldValues {
  const values: FieldValues = {};
  for (const name of [...BLOCK_TEXTS, ...BLOCK_SETTINGS]) values[name] = block[name] ?? null;
  return values;
}

export function ownChangeOf(id: string, from: Partial<Block>, to: Partial<Block>): OwnChange {
  return { item: blockItem(id), from: valuesOf(from), to: valuesOf(to) };
}

/** A position is one choice, so a coordinate that repeats what was read still stands if the other is new. */
export function basisOf(patch: BlockPatch, seen: FieldValues = {}): FieldValues {
  const { positionX: _x, positionY: _y, ...others } = seen;
  return POSITION.some((name) => patch[name] !== undefined && patch[name] !== seen[name]) ? others : seen;
}
