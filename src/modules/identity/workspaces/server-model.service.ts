import { Injectable } from '@nestjs/common';
import { Refusal, type Context } from '../../../core/index.js';
import { actsAsOperator } from '../operator-only.js';
import { WorkspaceEntity } from './workspace.entity.js';
import type { ServerModelUse, ServerModelUses, SetServerModelUseInput } from './workspaces.dto.js';

const USE = { id: true, slug: true, name: true, usesServerModel: true } as const;

/** Which workspaces may spend the server's model. The first admin pays for it, and decides without being a member. */
@Injectable()
export class ServerModelService {
  async list({ db, actor }: Context): Promise<ServerModelUses> {
    const mayChange = await actsAsOperator(db, actor);
    const where = mayChange ? {} : { id: actor.workspace.id };
    const rows = await db.table(WorkspaceEntity).find({ select: USE, where, order: { slug: 'ASC' } });
    return { mayChange, workspaces: rows.map((row) => ({ ...row })) };
  }

  /** Anyone's request that changes nothing succeeds, so that a program can send back the settings that it read. */
  async set(context: Context, { id, usesServerModel }: SetServerModelUseInput): Promise<ServerModelUse> {
    const { mayChange, workspaces } = await this.list(context);
    const current = workspaces.find((workspace) => workspace.id === id);
    if (!current)
      throw new Refusal('not_found', `No workspace that you manage has the \`id\` ${id}. List them to find it.`);
    if (current.usesServerModel === usesServerModel) return current;
    if (!mayChange) {
      throw new Refusal('forbidden', "Only the server's first admin may change `usesServerModel`. Ask them to.");
    }
    await context.db.table(WorkspaceEntity).update({ id }, { usesServerModel });
    return { ...current, usesServerModel };
  }
}
