import { Clearable, Field, list, Optional, shape } from '../../../core/index.js';
import { Person, USER_ID } from '../../identity/index.js';
import { BoardIdInput, SHARED_ROLE, type SharedRole } from '../maps/boards.dto.js';

export class BoardMember extends Person {
  @Field(SHARED_ROLE) role!: SharedRole;
}

export class BoardMemberList {
  @Field(list(shape(() => BoardMember))) members!: BoardMember[];
}

export class BoardMemberInput extends BoardIdInput {
  @Field(USER_ID) userId!: string;
}

export class SetBoardMemberInput extends BoardMemberInput {
  @Optional(SHARED_ROLE, 'Default viewer') role: SharedRole = 'viewer';
}

export class ShareBoardInput extends BoardIdInput {
  @Clearable(SHARED_ROLE, 'Null or absent closes the map to all but its own members') role: SharedRole | null = null;
}
