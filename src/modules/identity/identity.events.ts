import { event, Field, id, line, list, ROLE, text, type EventsOf, type Role } from '../../core/index.js';
import { USER_ID } from './members/members.dto.js';

class KeyEvent {
  @Field(id('key')) keyId!: string;
}

class KeyCreated extends KeyEvent {
  @Field(USER_ID, 'The person it acts for') userId!: string;
  @Field(line(100)) name!: string;
}

class InvitationEvent {
  @Field(USER_ID, 'The person whose password it sets') userId!: string;
}

class MemberEvent {
  @Field(USER_ID) userId!: string;
  @Field(ROLE) role!: Role;
}

class WorkspaceUpdated {
  @Field(list(text()), 'The settings that were sent') fields!: string[];
}

export const IDENTITY_EVENTS = {
  'invitation.created': event(InvitationEvent, 'A password link was made'),
  'key.created': event(KeyCreated, 'A key was made'),
  'key.revoked': event(KeyEvent, 'A key was revoked'),
  'member.added': event(MemberEvent, 'A person was added to the workspace'),
  'member.updated': event(MemberEvent, "A member's name or role was set"),
  'member.removed': event(MemberEvent, 'A member was removed from the workspace'),
  'workspace.updated': event(WorkspaceUpdated, "The workspace's name, settings or quotas were set"),
};

declare module '../../core/events.js' {
  interface Events extends EventsOf<typeof IDENTITY_EVENTS> {}
}
