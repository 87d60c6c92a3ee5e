import { operation } from '../../../core/index.js';
import { PERSON } from '../permissions.js';
import { InvitationsService } from './invitations.service.js';
import { Invitation, InviteInput } from './sign-in.dto.js';

export const invite = operation({
  name: 'invite',
  summary: 'Make a one-time link with which a member sets their password',
  route: 'POST /invitations',
  creates: true,
  permission: PERSON,
  input: InviteInput,
  output: Invitation,
  service: InvitationsService,
  run: (invitations, context, input) => invitations.invite(context, input),
  replay: (invitation) => ({ ...invitation, url: null }),
});
