import { prepared, quote, Refusal, type Context } from '../../../core/index.js';
import { announce } from '../events.js';
import { choices, MAIN, slug } from '../names.js';
import { BranchEntity } from './branch.entity.js';
import type { BranchStatus } from './branches.dto.js';

export async function findBranch({ db, actor }: Context, id: string, argument = 'id'): Promise<BranchEntity> {
  const workspaceId = actor.workspace.id;
  const branch = await db.first<BranchEntity>(
    prepared('SELECT * FROM kb_branches WHERE workspace_id = $1 AND id = $2'),
    [workspaceId, slug(id)],
  );
  if (branch) return branch;
  const open = choices((await db.orm.findBy(BranchEntity, { workspaceId, status: 'open' })).map((row) => row.id));
  const problem = slug(id) === MAIN ? 'is what branches merge into, not one of them' : 'is not a branch';
  throw new Refusal('not_found', `\`${argument}\` ${quote(id)} ${problem}. The open branches are: ${open}.`);
}

export function requireOpen(branch: BranchEntity): BranchEntity {
  if (branch.status === 'open') return branch;
  const remedy = branch.status === 'merged' ? 'Open a new one.' : 'Reopen it first.';
  throw new Refusal('refused', `The branch ${branch.id} is ${branch.status}, and takes no more changes. ${remedy}`);
}

export async function setBranchStatus(
  context: Context,
  branch: BranchEntity,
  status: BranchStatus,
  more = {},
): Promise<void> {
  const { workspaceId, id } = branch;
  await context.db.orm.update(
    BranchEntity,
    { workspaceId, id },
    { status, closedAt: status === 'open' ? null : new Date().toISOString() },
  );
  announceBranch(context, status === 'open' ? 'reopened' : status, branch, more);
}

export function announceBranch(
  context: Context,
  verb: string,
  { id, name, workItem, openedBy }: BranchEntity,
  more = {},
): void {
  announce(context, `branch.${verb}`, { branch: id, name, workItem, openedBy, ...more });
}

/** Each set of conflicts is announced once, however often the merge is tried. */
export async function announceConflicts(context: Context, branch: BranchEntity, conflictIds: string[]): Promise<void> {
  const isNews = await context.db.first(
    `UPDATE kb_branches SET announced_conflicts = md5($3)
     WHERE workspace_id = $1 AND id = $2 AND announced_conflicts IS DISTINCT FROM md5($3) RETURNING id`,
    [branch.workspaceId, branch.id, conflictIds.join()],
  );
  if (isNews) announceBranch(context, 'conflicted', branch, { conflicts: conflictIds.length });
}
