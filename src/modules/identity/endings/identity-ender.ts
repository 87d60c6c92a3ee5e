import { Injectable } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { atLeast, Extends, Extensions, NOW, type Context, type Db, type Role } from '../../../core/index.js';
import type { Ending } from '../../../platform/index.js';
import { AccessEnder, MemberGrants } from '../extension-points.js';
import { KeyEntity } from '../keys/key.entity.js';
import { MemberEntity, UserEntity } from '../members/member.entity.js';
import { InvitationEntity, PasswordEntity } from '../sign-in/sign-in.entity.js';
import { moveSessionsOutOf } from '../sign-in/sign-in.repository.js';

/** The keys and links that ended with a membership or a password are endings of their own, so none is looked for here. */
@Injectable()
@Extends(AccessEnder)
export class IdentityEnder implements AccessEnder {
  constructor(private readonly extensions: Extensions) {}

  async endAgain(context: Context, { kind, workspaceId, userId, itemId, role }: Ending): Promise<void> {
    const { db } = context;
    if (kind === 'key') await db.table(KeyEntity).update({ id: itemId!, revokedAt: IsNull() }, { revokedAt: NOW });
    if (kind === 'invitation') await db.table(InvitationEntity).delete({ workspaceId: workspaceId!, userId: userId! });
    if (kind === 'password') await voidPassword(db, userId!, workspaceId);
    if (kind === 'member') await this.lower(context, userId!, role);
  }

  /** With no role, it removes the member. */
  private async lower(context: Context, userId: string, role: Role | null): Promise<void> {
    const members = context.db.table(MemberEntity);
    const where = { workspaceId: context.actor.workspace.id, userId };
    const member = await members.findOneBy(where);
    if (!member || (role && atLeast(role, member.role))) return;
    // Their successor may be newer than the backup. The operator, who can read the store in any case, steps in.
    if (!(await members.existsBy({ ...where, userId: Not(userId), role: 'admin' }))) {
      if (userId === context.actor.userId) return;
      await makeActorAnAdmin(context);
    }
    await (role ? members.update(where, { role }) : members.delete(where));
    for (const grants of this.extensions.all(MemberGrants)) {
      await (role ? grants.demote?.(context, userId, role) : grants.withdrawFrom(context, userId));
    }
  }
}

async function makeActorAnAdmin({ db, actor }: Context): Promise<void> {
  const member = { workspaceId: actor.workspace.id, userId: actor.userId };
  await db.table(MemberEntity).insertIfAbsent({ ...member, name: actor.email, role: 'admin' });
  await db.table(MemberEntity).update(member, { role: 'admin' });
}

/** The newer password is not brought in, since the restore may be meant to shut out whoever set it. */
async function voidPassword(db: Db, userId: string, workspaceId: string | null): Promise<void> {
  await db.table(PasswordEntity).delete({ userId, workspaceId: workspaceId ?? IsNull() });
  if (!workspaceId || !(await db.table(UserEntity).existsBy({ id: userId }))) return;
  // A row that opens nothing keeps the general password out of the workspace.
  await db.table(PasswordEntity).insert({ userId, workspaceId, hash: '' });
  await moveSessionsOutOf(db, userId, workspaceId);
}
