import { Injectable } from '@nestjs/common';
import { Executor, Extensions, NOW, type Actor, type Context, type Db } from '../../../core/index.js';
import { Database, EndingsFile, Settings, StartupError, type Ending } from '../../../platform/index.js';
import { AccessEnder } from '../extension-points.js';
import { newSecret } from '../keys/secrets.js';
import { insertKey } from '../keys/stored-key.js';
import { UserEntity } from '../members/member.entity.js';
import { FIRST_WORKSPACE } from '../workspaces/first-workspace.js';
import { WorkspaceEntity } from '../workspaces/workspace.entity.js';
import { EndingEntity, UnfinishedRestoreEntity } from './ending.entity.js';
import { allEndings, stopNotingEndings } from './endings.repository.js';

/** Ends again, in a store that has just been restored, the access that ended after its backup. */
@Injectable()
export class RestoredAccess {
  private readonly file: EndingsFile;

  constructor(
    private readonly database: Database,
    private readonly executor: Executor,
    private readonly extensions: Extensions,
    settings: Settings,
  ) {
    this.file = new EndingsFile(settings.dataDirectory);
  }

  /** Only after a restore: another store may share this data folder, and what ends there must not end here. */
  async endWhatHadEnded(): Promise<void> {
    const restore = await this.database.autocommit((db) => db.table(UnfinishedRestoreEntity).findOneBy({}));
    if (!restore) return;
    await this.endAll().catch((error: Error) => {
      throw new StartupError(
        `The restored store is not served, since ${this.file.path} could not be applied: ${error.message}`,
      );
    });
    await this.database.write((db) => db.table(UnfinishedRestoreEntity).delete(restore));
  }

  private async endAll(): Promise<void> {
    const known = new Set((await this.database.autocommit(allEndings)).map(({ id }) => id));
    const later = (await this.file.read()).endings.filter(({ id }) => !known.has(id));
    if (later.length === 0) return;
    const actors = await this.database.write(restorersIn);
    for (const ending of later) {
      // There is none for a workspace that is newer than the backup.
      const actor = actors.get(ending.workspaceId);
      if (actor) await this.executor.writeAs(actor, 'endAccessAgain', (context) => this.end(context, ending));
    }
  }

  private async end(context: Context, ending: Ending): Promise<void> {
    // Another instance that is starting may have got here first.
    if (!(await context.db.table(EndingEntity).insertIfAbsent(ending))) return;
    await stopNotingEndings(context.db);
    for (const ender of this.extensions.all(AccessEnder)) await ender.endAgain(context, ending);
  }
}

/** The operator as an admin of each workspace, by its id. Their key is revoked from the start: it only gives history a name. */
async function restorersIn(db: Db): Promise<Map<string | null, Actor>> {
  const operator = await db.table(UserEntity).findOneBy({ isOperator: true });
  if (!operator) return new Map();
  const { id: userId, email } = operator;
  const workspaces = await db.table(WorkspaceEntity).find();
  const first = workspaces.find(({ slug }) => slug === FIRST_WORKSPACE.slug)!;
  const owners = { userId, createdBy: userId, workspaceId: first.id };
  const draft = { name: 'Restore', kind: 'full' as const, bound: false, secret: newSecret(), revokedAt: NOW };
  const key = { ...(await insertKey(db, { ...draft, ...owners })), workspaceId: first.id };
  function actorIn(workspace: WorkspaceEntity): Actor {
    const membership = { workspace, role: 'admin' as const };
    return { userId, email, key, memberships: [membership], ...membership };
  }
  return new Map([[null, actorIn(first)], ...workspaces.map((one): [string | null, Actor] => [one.id, actorIn(one)])]);
}
