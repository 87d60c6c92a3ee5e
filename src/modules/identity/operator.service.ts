import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Db, KeyKind } from '../../core/index.js';
import { Database, PublicAddress, Settings } from '../../platform/index.js';
import { insertKey } from './keys/key-rows.js';
import { hashSecret, newSecret } from './keys/secrets.js';
import { issueInvitation } from './sign-in/invitations.service.js';
import { FIRST_WORKSPACE } from './workspaces/first-workspace.js';
import { WorkspacesService } from './workspaces/workspaces.service.js';

/** The first admin, who runs the server. No operation leads here: it is for the process that holds the database. */
@Injectable()
export class OperatorService {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
    private readonly workspaces: WorkspacesService,
    private readonly address: PublicAddress,
  ) {}

  /** Gives an empty store its operator and first workspace. Says whether this call was the one that did. */
  ensureFounded(): Promise<boolean> {
    return this.database.write(async (db) => {
      await db.lock('first start');
      if (await db.first('SELECT FROM users WHERE is_operator')) return false;
      const { email, secret } = this.settings.owner;
      const userId = randomUUID();
      await db.rows('INSERT INTO users (id, email, is_operator) VALUES ($1, $2, true)', [userId, email]);
      await this.workspaces.found(db, FIRST_WORKSPACE, { userId, name: 'Owner' });
      if (secret) await insertOperatorKey(db, { name: 'Owner', kind: 'full', secret });
      return true;
    });
  }

  async issueKey(name: string, kind: KeyKind): Promise<string> {
    const secret = newSecret();
    await this.database.write((db) => insertOperatorKey(db, { name, kind, secret }));
    return secret;
  }

  /** A one-time link at which the operator chooses a password. */
  issueLink(): Promise<string> {
    return this.database.write(
      async (db) => (await issueInvitation(db, this.address, { ...(await operatorIn(db)), bound: false })).url,
    );
  }

  async isLive(secret: string): Promise<boolean> {
    const key = await this.database.autocommit((db) =>
      db.first('SELECT FROM keys WHERE secret_hash = $1 AND revoked_at IS NULL', [hashSecret(secret)]),
    );
    return key !== undefined;
  }
}

async function insertOperatorKey(db: Db, key: { name: string; kind: KeyKind; secret: string }): Promise<void> {
  const { userId, workspaceId } = await operatorIn(db);
  await insertKey(db, { ...key, userId, workspaceId, createdBy: userId, bound: key.kind === 'assistant' });
}

function operatorIn(db: Db): Promise<{ userId: string; workspaceId: string }> {
  return db.one(
    'SELECT u.id AS user_id, w.id AS workspace_id FROM users u, workspaces w WHERE u.is_operator AND w.slug = $1',
    [FIRST_WORKSPACE.slug],
  );
}
