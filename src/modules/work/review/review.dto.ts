import { Field, integer, list, Optional, shape, text } from '../../../core/index.js';
import { BRANCH_ID } from '../../knowledge-base/index.js';
import { OVERRIDE_REASON, Slice, SliceNameInput } from '../../slices/index.js';

class VerdictInput extends SliceNameInput {
  @Optional(integer(), 'Refuse if the card is no longer at this version') version?: number;
}

export class SendBackInput extends VerdictInput {
  @Field(text({ max: 4000 }), 'What is wrong. The next assistant reads it first') reason!: string;
}

export class ShipAndMergeInput extends VerdictInput {
  @Optional(OVERRIDE_REASON, 'Why it ships past a check') override?: string;
  @Optional(BRANCH_ID, 'Merge only this one; by default every open branch of the card') branch?: string;
}

export class ShippedAndMerged {
  @Field(shape(() => Slice)) slice!: Slice;
  @Field(list(BRANCH_ID), 'The branches that were merged') merged!: string[];
}
