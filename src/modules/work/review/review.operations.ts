import { operation, type Permission } from '../../../core/index.js';
import { Slice, WRITE_CARDS } from '../../slices/index.js';
import { CardReview } from './card-review.js';
import { SendBackInput, ShipAndMergeInput, ShippedAndMerged } from './review.dto.js';

const AS_A_PERSON: Permission = { ...WRITE_CARDS, reach: 'full' };

export const sendBack = operation({
  name: 'sendBack',
  summary: "As a person, reject a card's work: it is ready to be built again, and its context opens with the reason",
  route: 'POST /slices/{id}/send-back',
  permission: AS_A_PERSON,
  input: SendBackInput,
  output: Slice,
  service: CardReview,
  run: (review, context, input) => review.sendBack(context, input),
});

export const shipAndMerge = operation({
  name: 'shipAndMerge',
  summary: 'As a person, ship a card and merge its branches, all or nothing',
  route: 'POST /slices/{id}/ship-and-merge',
  permission: AS_A_PERSON,
  input: ShipAndMergeInput,
  output: ShippedAndMerged,
  service: CardReview,
  run: (review, context, input) => review.shipAndMerge(context, input),
});
