import { operation } from '../../../core/index.js';
import { Slice, SliceNameInput } from '../../slices/index.js';
import { WRITE_WORK } from '../permissions.js';
import { ClaimResult, ClaimSliceInput, ReleaseSliceInput } from './claims.dto.js';
import { ClaimsService } from './claims.service.js';

export const claimSlice = operation({
  name: 'claimSlice',
  summary: 'Take a card, or the best one that is ready, so that no other assistant does; or renew a claim',
  route: 'POST /claims',
  permission: WRITE_WORK,
  input: ClaimSliceInput,
  output: ClaimResult,
  service: ClaimsService,
  run: (claims, context, input) => claims.claim(context, input),
  elaborate: (claims, input, result) =>
    input.context && result.slice ? (context) => claims.withContext(context, result) : undefined,
});

export const releaseSlice = operation({
  name: 'releaseSlice',
  summary: 'Give a claimed card back, with evidence or a handover. Long texts may go in a JSON body',
  route: 'DELETE /claims/{claim}',
  permission: WRITE_WORK,
  input: ReleaseSliceInput,
  output: Slice,
  service: ClaimsService,
  run: (claims, context, input) => claims.release(context, input),
});

export const revokeClaim = operation({
  name: 'revokeClaim',
  summary: 'As a person, take a card back from whoever holds it, and stop any run on it',
  route: 'DELETE /slices/{id}/claim',
  permission: { ...WRITE_WORK, reach: 'full' },
  input: SliceNameInput,
  output: Slice,
  service: ClaimsService,
  run: (claims, context, { id }) => claims.revoke(context, id),
});
