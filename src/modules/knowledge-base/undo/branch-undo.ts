import { Injectable } from '@nestjs/common';
import { Refusal, requirePersonIfReserved, type Context } from '../../../core/index.js';
import { collideOn, type Plan, type Step } from '../../history/index.js';
import { openBranches } from '../branches/branch-status.js';
import { BranchEntity, CommitEntity } from '../branches/branch.entity.js';
import { branchesWithWork } from '../branches/branches.repository.js';
import { newTitles } from '../catalog/relabelling.js';
import { TypeEntity } from '../catalog/type.entity.js';
import { LinkEntity } from '../graph/link.entity.js';
import { NodeEntity } from '../graph/node.entity.js';
import { aboutBranch, announce } from '../knowledge-base.events.js';
import { MAIN } from '../names.js';
import { WorkItems } from '../work/work-items.js';

/** Any other operation that opens a branch, such as the start of a run, keeps its name. */
const OPEN_FOR_ITS_OWN_SAKE = new Set(['openBranch', 'undoChange']);

/** What an undo may do to branches, and in them. */
@Injectable()
export class BranchUndo {
  constructor(private readonly workItems: WorkItems) {}

  /** This runs before any write. */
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

  /** This runs after the nodes and links are written. */
  async requireEmptied(context: Context, plan: Plan): Promise<void> {
    const opened = plan.steps(BranchEntity).filter(({ entries }) => !entries.at(-1)!.before);
    const filled = await branchesWithWork(
      context,
      opened.map(({ row }) => row.id),
    );
    collideOn(
      filled.map((id) => `branch:${id}`),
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

  /** The work item's activity records the merge, so it must record the undo too. */
  async logOnWorkItems(context: Context, plan: Plan): Promise<void> {
    for (const step of plan.steps(BranchEntity)) {
      const { id, workItem } = step.row;
      const unmerges = step.from?.status === 'merged' && step.to?.status !== 'merged';
      if (unmerges) await this.workItems.log(context, workItem, `Undid the merge of the branch ${id}.`);
      if (mergesAgain(step)) await this.workItems.log(context, workItem, `Merged the branch ${id} again.`);
    }
  }

  announce(context: Context, plan: Plan): void {
    const keys = plan.steps(NodeEntity).flatMap(({ row }) => (row.branch === MAIN ? row.key : []));
    for (const step of plan.steps(BranchEntity)) {
      const about = aboutBranch(step.row);
      if (mergesAgain(step)) announce(context, 'branch.merged', { ...about, keys, forcedConflicts: 0 });
      else announce(context, `branch.${verbOf(step)}`, about);
    }
  }

  /** A branch must be open before the undo or after it, for anything in it to change but its sections' labels. */
  private async requireOpen(context: Context, plan: Plan, steps: Step<BranchEntity>[]): Promise<void> {
    const relabelled = plan
      .steps(TypeEntity)
      .flatMap(({ from, to }) => (from && to && newTitles(from, to).size > 0 ? to.id : []));
    const nodes = plan.steps(NodeEntity).filter(({ from, to }) => !(from && to && relabelled.includes(to.kind)));
    const contents = [...nodes, ...plan.steps(LinkEntity), ...plan.steps(CommitEntity)];
    const written = new Set([...contents.map(({ row }) => row.branch), ...steps.map(({ row }) => row.id)]);
    const open = await openBranches(context, [...written]);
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

function verbOf({ from, to }: Step<BranchEntity>): 'deleted' | 'updated' | 'abandoned' | 'reopened' | 'opened' {
  if (!to) return 'deleted';
  if (from?.status === to.status) return 'updated';
  if (to.status !== 'open') return 'abandoned';
  return from ? 'reopened' : 'opened';
}
