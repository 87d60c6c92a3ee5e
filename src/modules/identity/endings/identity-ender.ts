import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import { atLeast, Extends, NOW, type Context, type Db } from '../../../core/index.js';
import type { Ending } from '../../../platform/index.js';
import { AccessEnder } from '../extension-points.js';
import { KeyEntity } from '../keys/key.entity.js';
import { MemberEntity, UserEntity } from '../members/member.entity.js';
import { MembersService } from '../members/members.service.js';
import { InvitationEntity, PasswordEntity } from '../sign-in/sign-in.entity.js';
import { moveSessionsOutOf } from '../sign-in/sign-in.repository.js';

@Injectable()
@Extends(AccessEnder)
export class IdentityEnder implements AccessEnder {
  constructor(private readonly members: MembersService) {}

  async endAgain(context: Context, ending: Ending): Promise<void> {
    const { db } = context;
    const { kind, workspaceId, userId, itemId } = ending;
    // A client that has spent its token holds none that the backup knows, so its connection can only serve a thief.
    if (kind === 'key' || kind === 'token')
      await db.table(KeyEntity).update({ id: itemId!, revokedAt: IsNull() }, { revokedAt: NOW });
    if (kind === 'invitation') await db.table(InvitationEntity).delete({ workspaceId: workspaceId!, userId: userId! });
    if (kind === 'password') await voidPassword(db, userId!, workspaceId);
    if (kind === 'member') await this.lowerOrRemove(context, ending);
  }

  private async lowerOrRemove(context: Context, { userId, role, endedBy }: Ending): Promise<void> {
    const { db, actor } = context;
    const all = await db.table(MemberEntity).findBy({ workspaceId: actor.workspace.id });
    const member = all.find((one) => one.userId === userId);
    if (!member || (role && atLeast(role, member.role))) return;
    // Their successor may be newer than the backup. The operator, who can read the store in any case, steps in.
    if (!all.some((one) => one !== member && one.role === 'admin')) {
      if (userId === actor.userId) return;
      await makeActorAnAdmin(context);
    }
    // Who does it decides who gets the member's maps, and whether the keys that they made for others end.
    const ender = all.find((one) => one.userId === endedBy) ?? actor;
    const asEnder = { ...context, actor: { ...actor, userId: ender.userId } };
    if (role) await this.members.update(asEnder, { userId: member.userId, role });
    else await this.members.remove(asEnder, member.userId);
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
