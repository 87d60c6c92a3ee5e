import { Injectable, Logger } from '@nestjs/common';
import { count, Executor, Extensions, NOW, type Actor, type Context, type Db } from '../../../core/index.js';
import { Database, endingsBeyond, EndingsFile, Settings, StartupError, type Ending } from '../../../platform/index.js';
import { AccessEnder } from '../extension-points.js';
import { newSecret } from '../keys/secrets.js';
import { insertKey } from '../keys/stored-key.js';
import { UserEntity } from '../members/member.entity.js';
import { FIRST_WORKSPACE } from '../workspaces/first-workspace.js';
import { WorkspaceEntity } from '../workspaces/workspace.entity.js';
import { EndingEntity, LastRestoreEntity } from './ending.entity.js';
import { allEndings, stopNotingEndings } from './endings.repository.js';

/** Ends again, in a store that was restored, the access that ended after its backup. */
@Injectable()
export class RestoredAccess {
  private readonly file: EndingsFile;
  private readonly remarks: string[] = [];

  constructor(
    private readonly database: Database,
    private readonly executor: Executor,
    private readonly extensions: Extensions,
    settings: Settings,
  ) {
    this.file = new EndingsFile(settings.dataDirectory);
  }

  /** Every start of a restored store looks, since the file may be copied in late, or be another instance's. */
  async endWhatHadEnded(): Promise<void> {
    const restore = await this.database.autocommit((db) => db.table(LastRestoreEntity).findOneBy({}));
    if (!restore) return;
    await this.endAll(restore).catch((error: Error) => {
      throw new StartupError(
        `The restored store is not served, since ${this.file.path} could not be applied: ${error.message}`,
      );
    });
  }

  /** Call it once the server is up: until then the log is silent. */
  report(): void {
    for (const remark of this.remarks) new Logger(RestoredAccess.name).warn(remark);
  }

  private async endAll(restore: LastRestoreEntity): Promise<void> {
    const { endings, unreadable } = await this.file.read();
    if (unreadable > 0) this.remarks.push(`${count(unreadable, 'line')} of ${this.file.path} cannot be read.`);
    // One from after the restore is this store's own, or that of another store which shares the folder.
    const earlier = [...restore.endings, ...endings.filter(({ at }) => at < restore.at)];
    const pending = endingsBeyond(await this.database.autocommit(allEndings), earlier);
    if (pending.length === 0) return;
    const actors = await this.database.write(restorersIn);
    for (const ending of pending) {
      // There is none for a workspace that is newer than the backup.
      const actor = actors.get(ending.workspaceId);
      if (actor) await this.executor.writeAs(actor, 'endAccessAgain', (context) => this.end(context, ending));
      else await this.database.write((db) => db.table(EndingEntity).insertIfAbsent(ending));
    }
    this.remarks.push(`Applied ${count(pending.length, 'ending')} of access that the restored backup lacked.`);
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
