import { boolean, Field, line, Optional, text, time } from '../../../core/index.js';
import { EMAIL } from '../../../platform/index.js';
import { USER_ID } from '../members/members.dto.js';

const MAX_PASSWORD = 500;
const TYPED_PASSWORD = text({ max: MAX_PASSWORD, mayBeSpace: true });
const NEW_PASSWORD = text({ min: 10, max: MAX_PASSWORD });

export class SignInInput {
  @Field(EMAIL) email!: string;
  @Field(TYPED_PASSWORD) password!: string;
}

export class InvitationInput {
  @Field(line(200)) token!: string;
}

export class AcceptInvitationInput extends InvitationInput {
  @Field(NEW_PASSWORD) password!: string;
  @Optional(line(200)) name?: string;
  @Optional(EMAIL, "Only the server's first admin chooses theirs") email?: string;
}

export class ChangePasswordInput {
  @Field(TYPED_PASSWORD) currentPassword!: string;
  @Field(NEW_PASSWORD) password!: string;
  @Optional(boolean, 'Keep the keys, connections and bots that were made under the current one') keepKeys = false;
  @Optional(line(200), 'A new name, in the workspaces that the password opens') name?: string;
}

export class Invitee {
  @Field(EMAIL) email!: string;
  @Field(line(200)) name!: string;
  @Field(line(100), "The workspace's name") workspace!: string;
  @Field(boolean) choosesEmail!: boolean;
}

export class SignedIn {
  @Field(line(63), 'The slug of a workspace to open') workspace!: string;
}

export class InviteInput {
  @Optional(USER_ID, 'Admins only; by default the link sets your own password, which a session cannot ask for')
  userId?: string;
}

export class Invitation {
  @Field(EMAIL) email!: string;
  @Optional(text(), 'Shown once: null when an Idempotency-Key repeats the call') url!: string | null;
  @Field(time) expiresAt!: string;
}
