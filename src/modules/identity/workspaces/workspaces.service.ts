import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  enterWorkspace,
  Extensions,
  given,
  isEmpty,
  quote,
  Refusal,
  type Context,
  type Db,
} from '../../../core/index.js';
import { WorkspaceSeeder } from '../extension-points.js';
import { MemberEntity } from '../members/member.entity.js';
import { WorkspaceEntity } from './workspace.entity.js';
import type { CreateWorkspaceInput, UpdateWorkspaceInput, Workspace, WorkspaceList } from './workspaces.dto.js';

@Injectable()
export class WorkspacesService {
  constructor(private readonly extensions: Extensions) {}

  async list({ db, actor }: Context): Promise<WorkspaceList> {
    const ids = actor.memberships.map(({ workspace }) => workspace.id);
    const rows = await db.rows<WorkspaceEntity>('SELECT * FROM workspaces WHERE id = ANY($1) ORDER BY slug', [ids]);
    return { workspaces: rows.map((row) => ({ ...row, role: enterWorkspace(actor, row.id).role })) };
  }

  async current({ db, actor }: Context): Promise<Workspace> {
    return { ...(await db.orm.findOneByOrFail(WorkspaceEntity, { id: actor.workspace.id })), role: actor.role };
  }

  async create(context: Context, input: CreateWorkspaceInput): Promise<Workspace> {
    const { db, actor } = context;
    if (actor.key.bound) {
      throw new Refusal(
        'forbidden',
        `This key was issued for ${actor.workspace.slug} alone, and cannot start another.`,
      );
    }
    const { name } = await db.orm.findOneByOrFail(MemberEntity, {
      workspaceId: actor.workspace.id,
      userId: actor.userId,
    });
    // The change belongs to the caller's workspace, whose history must not show the new one's contents.
    const workspace = await context.unrecorded(() => this.found(db, input, { userId: actor.userId, name }));
    return { ...workspace, role: 'admin' };
  }

  async found(
    db: Db,
    { slug, name }: CreateWorkspaceInput,
    admin: { userId: string; name: string },
  ): Promise<WorkspaceEntity> {
    const workspace = await db.first<WorkspaceEntity>(
      'INSERT INTO workspaces (id, slug, name) VALUES ($1, $2, $3) ON CONFLICT (slug) DO NOTHING RETURNING *',
      [randomUUID(), slug, name],
    );
    if (!workspace) throw new Refusal('conflict', `The \`slug\` ${quote(slug)} is taken. Choose another.`);
    await db.orm.insert(MemberEntity, { workspaceId: workspace.id, ...admin, role: 'admin' });
    for (const seeder of this.extensions.all(WorkspaceSeeder)) await seeder.seed(db, workspace);
    return workspace;
  }

  async update(context: Context, input: UpdateWorkspaceInput): Promise<Workspace> {
    const { id } = context.actor.workspace;
    const patch = given(input);
    if (isEmpty(patch)) throw new Refusal('invalid', 'Nothing to change. Send at least one setting.');
    await context.db.orm.update(WorkspaceEntity, { id }, patch);
    context.emitUntyped({
      type: 'workspace.updated',
      subject: `workspace:${id}`,
      data: { fields: Object.keys(patch) },
    });
    return this.current(context);
  }
}
