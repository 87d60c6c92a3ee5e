import { Injectable } from '@nestjs/common';
import { count, Refusal, requirePersonIfReserved, shorten, type Context } from '../../../core/index.js';
import { lockOpenBranch, setBranchStatus } from '../branches/branch-status.js';
import type { BranchEntity } from '../branches/branch.entity.js';
import type { KbBranch } from '../branches/branches.dto.js';
import { markConflictsAnnounced } from '../branches/branches.repository.js';
import { BranchesService } from '../branches/branches.service.js';
import { TypesService } from '../catalog/types.service.js';
import { View } from '../graph/view.js';
import { aboutBranch, announce } from '../knowledge-base.events.js';
import { writeGraph } from '../transition/graph-writer.repository.js';
import { changeGraph } from '../transition/prepare.js';
import { WorkItems } from '../work/work-items.js';
import { recordOf } from './effect.js';
import { planMerge, type MergePlan } from './merge-plan.js';
import type { Conflict, MergeInput } from './merge.dto.js';

const SHOWN_VALUE_LENGTH = 300;

@Injectable()
export class MergeService {
  constructor(
    private readonly types: TypesService,
    private readonly branches: BranchesService,
    private readonly workItems: WorkItems,
  ) {}

  /** Any refusal comes before the first write, so a caller inside a larger transaction may catch it and carry on. */
  async merge(context: Context, { id, force }: MergeInput): Promise<KbBranch> {
    const branch = await lockOpenBranch(context, id);
    if (force) requirePersonIfReserved(context.actor, 'force a merge');
    await this.requireWorkFinished(context, branch);
    const plan = await this.plan(context, branch.id);
    const { transition, conflicts } = plan;
    if (conflicts.length > 0 && !force) throw conflictRefusal(branch, conflicts);

    await writeGraph(context, transition);
    await changeGraph(new View(context, branch.id), recordOf(plan), { kind: 'resolution' });
    await setBranchStatus(context, branch, 'merged');
    const keys = [...transition.writes.savedNodes.keys(), ...transition.writes.droppedNodes];
    announce(context, 'branch.merged', { ...aboutBranch(branch), keys, forcedConflicts: conflicts.length });
    const line = `Merged the branch ${branch.id}, which changed ${count(keys.length, 'node')}.`;
    await this.workItems.log(context, branch.workItem, line);
    return this.branches.get(context, branch.id);
  }

  async plan(context: Context, branch: string): Promise<MergePlan> {
    return planMerge(context, branch, await this.types.all(context));
  }

  private async requireWorkFinished(context: Context, { id, workItem }: BranchEntity): Promise<void> {
    if (workItem === null) return;
    const [item] = await this.workItems.find(context, [workItem]);
    if (item?.finished) return;
    const key = item?.key ?? workItem;
    const problem = item
      ? (item.obstacle?.text ?? `is ${item.state}, not finished. Finish it first; \`force\` does not waive that`)
      : 'no longer exists. Update its `workItem`';
    throw new Refusal('refused', `The branch ${id} waits for its work item ${key}, which ${problem}.`, {
      unfinished: key,
    });
  }
}

function conflictRefusal(branch: BranchEntity, conflicts: Conflict[]): Refusal {
  const shown = (value: unknown): string => {
    const text = value === null ? 'nothing' : JSON.stringify(value);
    return shorten(text, SHOWN_VALUE_LENGTH);
  };
  const lines = conflicts.map(({ id, node, part, message, base, main, branch: own }) => {
    return `- ${id}: ${node}${part ? `, ${part}` : ''}. ${message} Base: ${shown(base)}. Main: ${shown(main)}. Branch: ${shown(own)}.`;
  });
  const heading = `The branch ${branch.id} has ${count(conflicts.length, 'conflict')} with main. Diff shows them too. Resolve each by its id (take main, take the branch, or write a value), or \`force\` them all for the branch.`;
  const refusal = new Refusal('conflict', [heading, ...lines].join('\n'), { conflicts });
  // Each set of conflicts is announced once, however often the merge is tried.
  refusal.announce = async (context) => {
    const ids = conflicts.map((conflict) => conflict.id);
    if (await markConflictsAnnounced(context, branch.id, ids))
      announce(context, 'branch.conflicted', { ...aboutBranch(branch), conflicts: ids.length });
  };
  return refusal;
}
