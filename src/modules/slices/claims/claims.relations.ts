import { relation, shape, type Relation } from '../../../core/index.js';
import { SliceBase } from '../cards/slices.dto.js';
import { READ_CARDS } from '../permissions.js';
import { Dispatcher } from './dispatcher.js';
import { SliceHandover } from './handover.dto.js';
import { Handovers } from './handovers.js';
import { READINESS } from './readiness.dto.js';

export const CLAIM_RELATIONS: Relation[] = [
  relation({
    on: SliceBase,
    name: 'readiness',
    summary: 'Whether a claim could hand it to you now, or the first thing that stands in the way',
    type: READINESS,
    permission: READ_CARDS,
    service: Dispatcher,
    load: (dispatcher, context, cards) =>
      dispatcher.readiness(
        context,
        cards.map(({ id }) => id),
      ),
  }),
  relation({
    on: SliceBase,
    name: 'handover',
    summary: 'The latest word to whoever works on it next',
    type: shape(() => SliceHandover),
    optional: true,
    permission: READ_CARDS,
    service: Handovers,
    load: (handovers, context, cards) => handovers.latest(context, cards),
  }),
];
