import { Injectable } from '@nestjs/common';
import { Refusal, requirePersonIfReserved, type Context } from '../../../core/index.js';
import { collideOn, type Plan, type Step } from '../../history/index.js';
import { BranchEntity, CommitEntity } from '../branches/branch.entity.js';
import { announce } from '../events.js';
import { LinkEntity } from '../graph/link.entity.js';
import { NodeEntity } from '../graph/node.entity.js';
import { MAIN } from '../names.js';
import { WorkItems } from '../work/work-items.js';

/** Any other operation that opens a branch, such as the start of a run, keeps its name. */
const OPEN_FOR_ITS_OWN_SAKE = new Set(['openBranch', 'undoChange']);

/** What an undo may do to branches, and in them. */
@Injectable()
export class BranchUndo {
  constructor(private readonly workItems: WorkItems) {}

  /** Comes before any write. */
  async prepare(context: Context, plan: Plan): Promise<void> {
    const steps = plan.steps(BranchEntity);
    await this.requireOpen(context, plan, steps);
    for (const step of steps) {
      if (!step.to && !OPEN_FOR_ITS_OWN_SAKE.has(step.entries.at(-1)!.operation)) {
        step.to = { ...step.row, status: 'abandoned', closedAt: new Date().toISOString() };
      }
      if (step.to?.status === 'open') step.to.closedAt = null;
      if (!mergesAgain(step)) continue;
      // History does not say whether the merge was forced.
      requirePersonIfReserved(context.actor, 'merge a branch again by undoing');
      const item = `branch:${step.row.id}`;
      if (await plan.terms.workedOnSince(item)) collideOn([item], 'has new work, which the old merge would leave out');
    }
  }

  /** Comes after the nodes and links are written. */
  async requireEmptied({ db, actor }: Context, plan: Plan): Promise<void> {
    const opened = plan.steps(BranchEntity).filter(({ entries }) => !entries.at(-1)!.before);
    const filled = await db.rows<{ item: string }>(
      ['kb_nodes', 'kb_links', 'kb_commits']
        .map((table) => `SELECT 'branch:' || branch AS item FROM ${table} WHERE workspace_id = $1 AND branch = ANY($2)`)
        .join(' UNION '),
      [actor.workspace.id, opened.map(({ row }) => row.id)],
    );
    collideOn(
      filled.map(({ item }) => item),
      'has work in it that was added since',
    );
  }

  async requireWorkFinished(context: Context, plan: Plan): Promise<void> {
    for (const { to } of plan.steps(BranchEntity).filter(mergesAgain)) {
      if (to!.workItem === null) continue;
      const [item] = await this.workItems.find(context, [to!.workItem]);
      if (item?.finished) continue;
      throw new Refusal(
        'refused',
        `That would merge ${to!.id} again, and it waits for ${to!.workItem}. Finish that first.`,
      );
    }
  }

  /** The work's activity told of the merge, and would otherwise go on saying that it stands. */
  async tellWork(context: Context, plan: Plan): Promise<void> {
    for (const step of plan.steps(BranchEntity)) {
      const { id, workItem } = step.row;
      const unmerges = step.from?.status === 'merged' && step.to?.status !== 'merged';
      if (unmerges) await this.workItems.log(context, workItem, `Undid the merge of the branch ${id}.`);
      if (mergesAgain(step)) await this.workItems.log(context, workItem, `Merged the branch ${id} again.`);
    }
  }

  announce(context: Context, plan: Plan, mergedKeys: string[]): void {
    for (const step of plan.steps(BranchEntity)) {
      const { id, name, workItem, openedBy } = step.row;
      const more = mergesAgain(step) && { keys: mergedKeys, forcedConflicts: 0 };
      announce(context, `branch.${verbOf(step)}`, { branch: id, name, workItem, openedBy, ...more });
    }
  }

  /** A branch must be open before the undo or after it, for anything in it to change. */
  private async requireOpen({ db, actor }: Context, plan: Plan, steps: Step<BranchEntity>[]): Promise<void> {
    const contents = [NodeEntity, LinkEntity, CommitEntity].flatMap((entity) => plan.steps<{ branch: string }>(entity));
    const written = new Set([...contents.map(({ row }) => row.branch), ...steps.map(({ row }) => row.id)]);
    const open = await db.rows<{ id: string }>(
      `SELECT id FROM kb_branches WHERE workspace_id = $1 AND id = ANY($2) AND status = 'open'`,
      [actor.workspace.id, [...written]],
    );
    const opening = steps.filter(({ from, row }) => !from || row.status === 'open').map(({ row }) => row);
    for (const { id } of [{ id: MAIN }, ...open, ...opening]) written.delete(id);
    collideOn(
      [...written].map((id) => `branch:${id}`),
      'has been closed since, and takes no more changes',
    );
  }
}

function mergesAgain({ from, to }: Step<BranchEntity>): boolean {
  return to?.status === 'merged' && from?.status !== 'merged';
}

function verbOf({ from, to }: Step<BranchEntity>): string {
  if (!to) return 'deleted';
  if (from?.status === to.status) return 'updated';
  if (to.status !== 'open') return to.status;
  return from ? 'reopened' : 'opened';
}
