// What other modules' SQL may read of this one's tables.
import { viewOf } from '../../platform/index.js';
import { EndingEntity } from './endings/ending.entity.js';
import { KeyEntity } from './keys/key.entity.js';
import { MemberEntity, UserEntity } from './members/member.entity.js';
import { WorkspaceEntity } from './workspaces/workspace.entity.js';

export const USERS_VIEW = viewOf(UserEntity, 'id', 'email');
export const MEMBERS_VIEW = viewOf(MemberEntity, 'workspaceId', 'userId', 'name', 'role', 'createdAt');
export const ENDINGS_VIEW = viewOf(EndingEntity, 'kind', 'itemId', 'userId', 'at');
export const KEYS_VIEW = viewOf(
  KeyEntity,
  'id',
  'seq',
  'name',
  'kind',
  'userId',
  'workspaceId',
  'bound',
  'readOnly',
  'toolsets',
  'boardId',
  'branchId',
  'createdAt',
  'lastUsedAt',
  'revokedAt',
  'sessionUntil',
  'clientId',
);
export const WORKSPACES_VIEW = viewOf(
  WorkspaceEntity,
  'id',
  'slug',
  'name',
  'peopleDecide',
  'requiredChecks',
  'maxMapsPerPerson',
  'monthlyModelTokens',
  'usesServerModel',
);
