import { Field, integer, Optional, shape, text, time } from '../../../core/index.js';
import { BRANCH_ID } from '../../knowledge-base/index.js';
import { AREA_ID, CLAIM_ID, Slice, SLICE_NAME } from '../../slices/index.js';

export class ClaimSliceInput {
  @Optional(SLICE_NAME, 'An id or ref; by default the best card that is ready') slice?: string;
  @Optional(AREA_ID) areaId?: number;
  @Optional(integer({ min: 1, max: 86_400 }), 'Default 1800') leaseSeconds?: number;
  @Optional(CLAIM_ID, 'Renews this claim') claim?: string;
}

export class ReleaseSliceInput {
  @Field(CLAIM_ID) claim!: string;
}

export class ClaimResult {
  @Optional(shape(() => Slice), 'Null when none could be claimed') slice!: Slice | null;
  @Optional(text(), 'Why none') reason?: string;
  @Optional(CLAIM_ID, 'Send it with each write to the card') claim?: string;
  @Optional(time) expiresAt?: string;
  @Optional(BRANCH_ID, "The card's open branch") branch?: string;
  @Optional(text(), 'Where to write knowledge') advice?: string;
}
