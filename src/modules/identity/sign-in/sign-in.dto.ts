import { boolean, Field, line, Optional, text, time } from '../../../core/index.js';
import { EMAIL } from '../../../platform/index.js';
import { USER_ID } from '../members/members.dto.js';

const MAX_PASSWORD = 500;

export class SignInInput {
  @Field(EMAIL) email!: string;
  @Field(text({ max: MAX_PASSWORD, mayBeSpace: true })) password!: string;
}

export class InvitationInput {
  @Field(line(200)) token!: string;
}

export class AcceptInvitationInput extends InvitationInput {
  @Field(text({ min: 10, max: MAX_PASSWORD })) password!: string;
  @Optional(line(200)) name?: string;
  @Optional(EMAIL, "Only the server's first admin chooses theirs") email?: string;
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
  @Optional(USER_ID, 'Admins only; by default the link sets your own password') userId?: string;
}

export class Invitation {
  @Field(EMAIL) email!: string;
  @Optional(text(), 'Shown once: null when an Idempotency-Key repeats the call') url!: string | null;
  @Field(time) expiresAt!: string;
}
