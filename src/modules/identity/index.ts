export { identityApi, IdentityModule } from './identity.module.js';
export type { Key, KeyPage, NewKey } from './keys/keys.dto.js';
export { KeysService, type KeyPlace } from './keys/keys.service.js';
export { Person, USER_ID } from './members/members.dto.js';
export { MembersService } from './members/members.service.js';
export { OperatorService } from './operator.service.js';
export { WorkspacesService } from './workspaces/workspaces.service.js';
export { SESSION_DAYS, SessionsService, type Session } from './sign-in/sessions.service.js';
export * from './sign-in/sign-in.dto.js';
