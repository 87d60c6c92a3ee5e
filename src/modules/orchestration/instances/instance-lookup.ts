import { In, Not, type FindOperator } from 'typeorm';
import { Refusal, type Context } from '../../../core/index.js';
import { InstanceEntity } from './instance.entity.js';
import type { Instance, InstanceStatus } from './instances.dto.js';

export const ENDED: readonly InstanceStatus[] = ['done', 'cancelled'];

export async function requireInstance({ db, actor }: Context, id: string): Promise<InstanceEntity> {
  const instance = await db.table(InstanceEntity).findOneBy({ workspaceId: actor.workspace.id, id });
  if (instance) return instance;
  throw new Refusal('not_found', `\`id\` ${id} is not an instance. The status of an orchestration lists them.`);
}

/** Returns the instances of an orchestration, on a branch or for a subject that have not ended. */
export function liveInstances(
  { db, actor }: Context,
  filter: { orchestration: string } | { branch: string } | { subject: FindOperator<string> },
): Promise<InstanceEntity[]> {
  const where = { workspaceId: actor.workspace.id, ...filter, status: Not(In(ENDED)) };
  return db.table(InstanceEntity).find({ where, order: { seq: 'ASC' } });
}

export function toInstance(row: InstanceEntity): Instance {
  const { id, orchestration, state, status, awaits, subject, branch, run, reason, startedBy, createdAt, updatedAt } =
    row;
  return { id, orchestration, state, status, awaits, subject, branch, run, reason, startedBy, createdAt, updatedAt };
}
