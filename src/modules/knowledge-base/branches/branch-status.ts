import { Any } from 'typeorm';
import { quote, Refusal, type Context } from '../../../core/index.js';
import { lockKnowledge } from '../lock.js';
import { choices, MAIN, slug } from '../names.js';
import { BranchEntity } from './branch.entity.js';
import type { BranchStatus } from './branches.dto.js';
import { branchById } from './branches.repository.js';

export async function findBranch(context: Context, id: string, argument = 'id'): Promise<BranchEntity> {
  const branch = await branchById(context, slug(id));
  if (branch) return branch;
  const open = choices((await openBranches(context)).map((row) => row.id));
  const problem = slug(id) === MAIN ? 'is what branches merge into, not one of them' : 'is not a branch';
  throw new Refusal('not_found', `\`${argument}\` ${quote(id)} ${problem}. The open branches are: ${open}.`);
}

/** With `ids`, returns only those. */
export function openBranches({ db, actor }: Context, ids?: readonly string[]): Promise<BranchEntity[]> {
  const where = { workspaceId: actor.workspace.id, status: 'open' as const, ...(ids && { id: Any([...ids]) }) };
  return db.table(BranchEntity).findBy(where);
}

/** Takes the knowledge lock, and refuses a branch that is closed. */
export async function lockOpenBranch(context: Context, id: string, argument?: string): Promise<BranchEntity> {
  await lockKnowledge(context);
  const branch = await findBranch(context, id, argument);
  if (branch.status === 'open') return branch;
  const remedy = branch.status === 'merged' ? 'Open a new one.' : 'Reopen it first.';
  throw new Refusal('refused', `The branch ${branch.id} is ${branch.status}, and takes no more changes. ${remedy}`);
}

export async function setBranchStatus(
  { db }: Context,
  { workspaceId, id }: BranchEntity,
  status: BranchStatus,
): Promise<void> {
  const closedAt = status === 'open' ? null : new Date().toISOString();
  await db.table(BranchEntity).update({ workspaceId, id }, { status, closedAt });
}
