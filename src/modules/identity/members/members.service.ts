import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { cutPage, Extensions, oneForEach, pageSize, quote, Refusal, resumeAfter } from '../../../core/index.js';
import type { Context, PageInput } from '../../../core/index.js';
import { MemberGrants } from '../extension-points.js';
import { FIRST_WORKSPACE } from '../workspaces/first-workspace.js';
import { MemberEntity } from './member.entity.js';
import type { AddMemberInput, Member, MemberPage, Person, UpdateMemberInput } from './members.dto.js';

const MEMBERS = `SELECT m.user_id, u.email, m.name, m.role FROM members m JOIN users u ON u.id = m.user_id
                 WHERE m.workspace_id = $1`;

@Injectable()
export class MembersService {
  constructor(private readonly extensions: Extensions) {}

  async list({ db, actor }: Context, input: PageInput): Promise<MemberPage> {
    const [after] = resumeAfter(input, ['']);
    const found = await db.rows<Member>(`${MEMBERS} AND u.email > $2 ORDER BY u.email LIMIT $3`, [
      actor.workspace.id,
      after,
      pageSize(input) + 1,
    ]);
    const { rows, cursor } = cutPage(found, input, (member) => [member.email]);
    return { members: rows, cursor };
  }

  async get({ db, actor }: Context, userId: string): Promise<Member> {
    const member = await db.first<Member>(`${MEMBERS} AND m.user_id = $2`, [actor.workspace.id, userId]);
    if (member) return member;
    throw new Refusal(
      'not_found',
      `No member of ${actor.workspace.slug} has the \`userId\` ${userId}. Add them first.`,
    );
  }

  /** Finds the member that an argument names by email, or as `me`. */
  async named(context: Context, who: string, argument: string): Promise<Member> {
    const { db, actor } = context;
    const email = who.toLowerCase() === 'me' ? actor.email : who.toLowerCase();
    const member = await db.first<Member>(`${MEMBERS} AND u.email = $2`, [actor.workspace.id, email]);
    if (member) return member;
    throw new Refusal(
      'refused',
      `\`${argument}\` ${quote(who)} is not a member of ${actor.workspace.slug}. Use "me" or a member's email address.`,
    );
  }

  /** The person of each id, for ids that were read from this workspace's own rows. */
  async people({ db, actor }: Context, userIds: readonly (string | null)[]): Promise<(Person | null)[]> {
    const people = await db.rows<Person>(
      `SELECT u.id AS user_id, u.email, coalesce(m.name, u.email) AS name
       FROM users u LEFT JOIN members m ON m.user_id = u.id AND m.workspace_id = $1 WHERE u.id = ANY($2)`,
      [actor.workspace.id, [...new Set(userIds)]],
    );
    return oneForEach(userIds, people, (person) => person.userId);
  }

  async add(context: Context, input: AddMemberInput): Promise<Member> {
    const { db, actor } = context;
    const email = input.email.toLowerCase();
    const { id: userId } = await db.one<{ id: string }>(
      'INSERT INTO users (id, email) VALUES ($1, $2) ON CONFLICT (email) DO UPDATE SET email = $2 RETURNING id',
      [randomUUID(), email],
    );
    const member = { userId, email, name: input.name ?? email, role: input.role };
    const added = await db.first(
      'INSERT INTO members (workspace_id, user_id, name, role) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING RETURNING 1',
      [actor.workspace.id, userId, member.name, member.role],
    );
    if (!added) {
      throw new Refusal('conflict', `${email} is already a member, with the \`userId\` ${userId}. Update that member.`);
    }
    announce(context, 'member.added', member);
    return member;
  }

  async update(context: Context, { userId, name, role }: UpdateMemberInput): Promise<Member> {
    const current = await this.lock(context, userId);
    const member = { ...current, name: name ?? current.name, role: role ?? current.role };
    const where = { workspaceId: context.actor.workspace.id, userId };
    await context.db.orm.update(MemberEntity, where, { name: member.name, role: member.role });
    await this.requireAnAdmin(context);
    announce(context, 'member.updated', member);
    return member;
  }

  async remove(context: Context, userId: string): Promise<Member> {
    const member = await this.lock(context, userId);
    const workspaceId = context.actor.workspace.id;
    await this.requireRemovable(context, member);
    await context.db.orm.delete(MemberEntity, { workspaceId, userId });
    await this.requireAnAdmin(context);
    // Otherwise adding the person again would bring their old keys and grants back to life.
    await context.db.rows(
      `UPDATE keys SET revoked_at = now()
       WHERE (workspace_id = $1 OR $1 = ANY(also_reaches)) AND user_id = $2 AND revoked_at IS NULL`,
      [workspaceId, userId],
    );
    for (const grants of this.extensions.all(MemberGrants)) await grants.withdrawFrom(context, userId);
    announce(context, 'member.removed', member);
    return member;
  }

  /** One lock for the workspace, so that two admins cannot each step down in the belief that the other stays. */
  private async lock(context: Context, userId: string): Promise<Member> {
    await context.db.lock(`members:${context.actor.workspace.id}`);
    return this.get(context, userId);
  }

  /** The command line's own keys are the operator's in the first workspace, and could never be issued again. */
  private async requireRemovable({ db, actor }: Context, { userId, email }: Member): Promise<void> {
    const { slug } = actor.workspace;
    if (slug !== FIRST_WORKSPACE.slug) return;
    if (!(await db.first('SELECT FROM users WHERE id = $1 AND is_operator', [userId]))) return;
    throw new Refusal('refused', `${email} runs this server, and must stay in ${slug}. Revoke their keys instead.`);
  }

  private async requireAnAdmin({ db, actor }: Context): Promise<void> {
    if (await db.orm.existsBy(MemberEntity, { workspaceId: actor.workspace.id, role: 'admin' })) return;
    throw new Refusal('refused', `That would leave ${actor.workspace.slug} without an admin. Appoint another first.`);
  }
}

function announce(context: Context, type: string, { userId, role }: Member): void {
  context.emitUntyped({ type, subject: `workspace:${context.actor.workspace.id}`, data: { userId, role } });
}
