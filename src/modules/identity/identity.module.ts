import { Module } from '@nestjs/common';
import { Authenticator, type ModuleApi } from '../../core/index.js';
import { EndingsCopier } from './endings/endings-copier.js';
import { IdentityEnder } from './endings/identity-ender.js';
import { RestoredAccess } from './endings/restored-access.js';
import { IDENTITY_EVENTS } from './identity.events.js';
import { KeyAuthenticator } from './keys/key-authenticator.js';
import { createKey, getCaller, keyCreator, listKeys, revokeKey } from './keys/keys.operations.js';
import { KeysService } from './keys/keys.service.js';
import * as memberOperations from './members/members.operations.js';
import { MembersService } from './members/members.service.js';
import { OAuthClients } from './oauth/clients.service.js';
import * as consentOperations from './oauth/consent.operations.js';
import { ConsentService } from './oauth/consent.service.js';
import { TokensService } from './oauth/tokens.service.js';
import { OperatorService } from './operator.service.js';
import { invite, inviteNewMember } from './sign-in/invitations.operations.js';
import { InvitationsService } from './sign-in/invitations.service.js';
import { SessionsService } from './sign-in/sessions.service.js';
import { ServerModelService } from './workspaces/server-model.service.js';
import * as workspaceOperations from './workspaces/workspaces.operations.js';
import { WorkspacesService } from './workspaces/workspaces.service.js';

export const identityApi: ModuleApi = {
  title: 'People and keys',
  operations: [
    getCaller,
    ...Object.values(workspaceOperations),
    ...Object.values(memberOperations),
    listKeys,
    createKey,
    revokeKey,
    invite,
    inviteNewMember,
    ...Object.values(consentOperations),
  ],
  relations: [keyCreator],
  events: IDENTITY_EVENTS,
};

const services = [
  WorkspacesService,
  ServerModelService,
  MembersService,
  KeysService,
  OperatorService,
  InvitationsService,
  SessionsService,
  OAuthClients,
  ConsentService,
  TokensService,
  RestoredAccess,
];

@Module({
  providers: [...services, EndingsCopier, IdentityEnder, { provide: Authenticator, useClass: KeyAuthenticator }],
  exports: [...services, Authenticator],
})
export class IdentityModule {}
