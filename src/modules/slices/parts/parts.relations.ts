import { list, relation, shape, type Relation } from '../../../core/index.js';
import { SliceReader } from '../cards/slice-reader.js';
import { SliceBase, SliceSummary } from '../cards/slices.dto.js';
import { READ_CARDS } from '../permissions.js';
import { PARTS_SHOWN } from './parts.dto.js';

const parent = relation({
  on: SliceBase,
  name: 'parent',
  summary: 'The card that it is part of',
  type: shape(() => SliceSummary),
  optional: true,
  permission: READ_CARDS,
  service: SliceReader,
  load: (reader, context, cards) => reader.parents(context, cards),
});

const parts = relation({
  on: SliceSummary,
  name: 'parts',
  summary: `Its first ${PARTS_SHOWN} parts; the slices query pages through them all`,
  type: list(shape(() => SliceSummary)),
  permission: READ_CARDS,
  service: SliceReader,
  load: (reader, context, cards) => reader.parts(context, cards),
});

export const PART_RELATIONS: Relation[] = [parent, parts];
