import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { IsNull } from 'typeorm';
import type { Db, KeyKind } from '../../core/index.js';
import { Database, PublicAddress, Settings } from '../../platform/index.js';
import { KeyEntity } from './keys/key.entity.js';
import { insertKey } from './keys/stored-key.js';
import { hashSecret, newSecret } from './keys/secrets.js';
import { UserEntity } from './members/member.entity.js';
import { issueInvitation } from './sign-in/invitations.service.js';
import { FIRST_WORKSPACE } from './workspaces/first-workspace.js';
import { WorkspaceEntity } from './workspaces/workspace.entity.js';
import { WorkspacesService } from './workspaces/workspaces.service.js';

/** Acts for the first admin, who runs the server. Only the process that holds the database calls it; no operation does. */
@Injectable()
export class OperatorService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly workspaces: WorkspacesService,
    private readonly address: PublicAddress,
  ) {}

  /** Gives an empty store its operator and first workspace. Returns false if it already had them. */
  ensureFounded(): Promise<boolean> {
    return this.database.write(async (db) => {
      await db.lock('first start');
      if (await db.table(UserEntity).existsBy({ isOperator: true })) return false;
      const { email, secret } = this.settings.owner;
      const userId = randomUUID();
      await db.table(UserEntity).insert({ id: userId, email, isOperator: true });
      await this.workspaces.createWithAdmin(db, FIRST_WORKSPACE, { userId, name: 'Owner' });
      if (secret) await insertOperatorKey(db, { name: 'Owner', kind: 'full', secret });
      return true;
    });
  }

  async issueKey(name: string, kind: KeyKind): Promise<string> {
    const secret = newSecret();
    await this.database.write((db) => insertOperatorKey(db, { name, kind, secret }));
    return secret;
  }

  /** Returns a one-time link at which the operator chooses a password. */
  issueLink(): Promise<string> {
    return this.database.write(
      async (db) => (await issueInvitation(db, this.address, { ...(await operatorIn(db)), bound: false })).url,
    );
  }

  isLive(secret: string): Promise<boolean> {
    return this.database.autocommit((db) =>
      db.table(KeyEntity).existsBy({ secretHash: hashSecret(secret), revokedAt: IsNull() }),
    );
  }
}

async function insertOperatorKey(db: Db, key: { name: string; kind: KeyKind; secret: string }): Promise<void> {
  const { userId, workspaceId } = await operatorIn(db);
  await insertKey(db, { ...key, userId, workspaceId, createdBy: userId, bound: key.kind !== 'full' });
}

async function operatorIn(db: Db): Promise<{ userId: string; workspaceId: string }> {
  const user = await db.table(UserEntity).findOneByOrFail({ isOperator: true });
  const workspace = await db.table(WorkspaceEntity).findOneByOrFail({ slug: FIRST_WORKSPACE.slug });
  return { userId: user.id, workspaceId: workspace.id };
}
