import { Injectable } from '@nestjs/common';
import {
  atLeast,
  cutPage,
  Extensions,
  oneForEach,
  pageSize,
  quote,
  Refusal,
  resumeAfter,
} from '../../../core/index.js';
import type { Context, EventType, PageInput } from '../../../core/index.js';
import { signEnding } from '../endings/endings.repository.js';
import { MemberGrants } from '../extension-points.js';
import { revokeMemberKeys } from '../keys/keys.repository.js';
import { PasswordEntity } from '../sign-in/sign-in.entity.js';
import { FIRST_WORKSPACE } from '../workspaces/first-workspace.js';
import { isOperator } from './is-operator.js';
import { endIssuedAccess } from './issued-access.js';
import { MemberEntity } from './member.entity.js';
import type { AddMemberInput, Member, MemberPage, Person, UpdateMemberInput } from './members.dto.js';
import { ensureUser, findMember, findPeople, membersAfter } from './members.repository.js';

@Injectable()
export class MembersService {
  constructor(private readonly extensions: Extensions) {}

  async list(context: Context, input: PageInput): Promise<MemberPage> {
    const [after] = resumeAfter(input, ['']);
    const found = await membersAfter(context, after, pageSize(input) + 1);
    const { rows, cursor } = cutPage(found, input, (member) => [member.email]);
    return { members: rows, cursor };
  }

  async get(context: Context, userId: string): Promise<Member> {
    const member = await findMember(context, 'id', userId);
    if (member) return member;
    throw new Refusal(
      'not_found',
      `No member of ${context.actor.workspace.slug} has the \`userId\` ${userId}. Add them first.`,
    );
  }

  /** Returns whether they are a member, and keeps them so until the transaction ends. It waits for a removal in progress. */
  async holdIfMember({ db, actor }: Context, userId: string): Promise<boolean> {
    const where = { workspaceId: actor.workspace.id, userId };
    return (await db.table(MemberEntity).findOne({ where, lock: { mode: 'for_key_share' } })) !== null;
  }

  /** Like `get`, and keeps the member from being removed until the transaction ends, so that no grant slips past that. */
  async hold(context: Context, userId: string): Promise<Member> {
    await this.holdIfMember(context, userId);
    return this.get(context, userId);
  }

  /** Returns the actor's id while they are an admin, and otherwise that of the admin who has been a member longest. */
  async actingAdmin({ db, actor }: Context): Promise<string> {
    const where = { workspaceId: actor.workspace.id, role: 'admin' as const };
    const admins = await db.table(MemberEntity).find({ where, order: { createdAt: 'ASC' } });
    return (admins.find(({ userId }) => userId === actor.userId) ?? admins[0]!).userId;
  }

  /** Finds the member that an argument names by email, or as `me`. A write that gives them something must `hold` them. */
  async named(context: Context, who: string, argument: string, { hold = false } = {}): Promise<Member> {
    const { actor } = context;
    const email = who.toLowerCase() === 'me' ? actor.email : who.toLowerCase();
    const member = await findMember(context, 'email', email, { hold });
    if (member) return member;
    throw new Refusal(
      'refused',
      `\`${argument}\` ${quote(who)} is not a member of ${actor.workspace.slug}. Use "me" or a member's email address.`,
    );
  }

  /** Returns the person of each id. The ids must have been read from this workspace's own rows. */
  async people(context: Context, userIds: readonly (string | null)[]): Promise<(Person | null)[]> {
    return oneForEach(userIds, await findPeople(context, [...new Set(userIds)]), (person) => person.userId);
  }

  async add(context: Context, input: AddMemberInput): Promise<Member> {
    const { db, actor } = context;
    const email = input.email.toLowerCase();
    const userId = await ensureUser(db, email);
    const { name = email, role } = input;
    const added = await db.table(MemberEntity).insertIfAbsent({ workspaceId: actor.workspace.id, userId, name, role });
    if (!added) {
      throw new Refusal('conflict', `${email} is already a member, with the \`userId\` ${userId}. Update that member.`);
    }
    const member = { userId, email, name, role };
    emitMemberEvent(context, 'member.added', member);
    return member;
  }

  async update(context: Context, { userId, name, role }: UpdateMemberInput): Promise<Member> {
    const current = await this.lock(context, userId);
    const member = { ...current, name: name ?? current.name, role: role ?? current.role };
    const where = { workspaceId: context.actor.workspace.id, userId };
    await context.db.table(MemberEntity).update(where, { name: member.name, role: member.role });
    await this.requireAnAdmin(context);
    if (!atLeast(member.role, current.role)) {
      await signEnding(context);
      await endIssuedAccess(context, member);
      for (const grants of this.extensions.all(MemberGrants)) await grants.demote?.(context, userId, member.role);
    }
    emitMemberEvent(context, 'member.updated', member);
    return member;
  }

  async remove(context: Context, userId: string): Promise<Member> {
    const member = await this.lock(context, userId);
    const workspaceId = context.actor.workspace.id;
    await this.requireRemovable(context, member);
    await context.db.table(MemberEntity).delete({ workspaceId, userId });
    await this.requireAnAdmin(context);
    await signEnding(context);
    // Otherwise adding the person again would bring their old keys and grants back to life.
    await revokeMemberKeys(context.db, workspaceId, userId);
    // The row stays and opens nothing, so that the general password that it replaced stays shut out too.
    await context.db.table(PasswordEntity).update({ workspaceId, userId }, { hash: '' });
    await endIssuedAccess(context, member);
    for (const grants of this.extensions.all(MemberGrants)) await grants.withdrawFrom(context, userId);
    emitMemberEvent(context, 'member.removed', member);
    return member;
  }

  /** Locks the whole workspace's members, so that two admins cannot each step down in the belief that the other stays. */
  private async lock(context: Context, userId: string): Promise<Member> {
    await context.db.lock(`members:${context.actor.workspace.id}`);
    return this.get(context, userId);
  }

  /** The command line's own keys are the operator's in the first workspace, and could never be issued again. */
  private async requireRemovable({ db, actor }: Context, { userId, email }: Member): Promise<void> {
    const { slug } = actor.workspace;
    if (slug !== FIRST_WORKSPACE.slug || !(await isOperator(db, userId))) return;
    throw new Refusal('refused', `${email} runs this server, and must stay in ${slug}. Revoke their keys instead.`);
  }

  private async requireAnAdmin({ db, actor }: Context): Promise<void> {
    if (await db.table(MemberEntity).existsBy({ workspaceId: actor.workspace.id, role: 'admin' })) return;
    throw new Refusal('refused', `That would leave ${actor.workspace.slug} without an admin. Appoint another first.`);
  }
}

function emitMemberEvent(
  context: Context,
  type: Extract<EventType, `member.${string}`>,
  { userId, role }: Member,
): void {
  context.emit({ type, subject: `workspace:${context.actor.workspace.id}`, data: { userId, role } });
}
