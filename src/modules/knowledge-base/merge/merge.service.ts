import { Injectable } from '@nestjs/common';
import { count, Refusal, requirePersonIfReserved, shorten, type Context } from '../../../core/index.js';
import { announceConflicts, findBranch, requireOpen, setBranchStatus } from '../branches/branch-rows.js';
import type { BranchEntity } from '../branches/branch.entity.js';
import type { KbBranch } from '../branches/branches.dto.js';
import { BranchesService } from '../branches/branches.service.js';
import { TypesService } from '../catalog/types.service.js';
import {
  deleteFromMain,
  dropLinks,
  putLinks,
  putNodes,
  storedLinks,
  storedLinksTouching,
  storedNodes,
} from '../graph/stored-rows.js';
import { View } from '../graph/view.js';
import { lockKnowledge } from '../lock.js';
import { CONTAINS, MAIN } from '../names.js';
import { WorkItems } from '../work/work-items.js';
import { MergePlan } from './merge-plan.js';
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
    await lockKnowledge(context);
    const branch = requireOpen(await findBranch(context, id));
    if (force) requirePersonIfReserved(context.actor, 'force a merge');
    await this.requireWorkFinished(context, branch);
    const plan = await this.plan(context, branch.id);
    if (plan.conflicts.length > 0 && !force) throw conflictRefusal(branch, plan.conflicts);

    await dropLinks(context, MAIN, [...plan.droppedLinks.values()]);
    await putNodes(context, MAIN, [...plan.savedNodes.values()]);
    await putLinks(context, MAIN, [...plan.savedLinks.values()]);
    await deleteFromMain(context, [...plan.deletedKeys]);
    const keys = [...plan.savedNodes.keys(), ...plan.deletedKeys];
    await setBranchStatus(context, branch, 'merged', { keys, forcedConflicts: plan.conflicts.length });
    const line = `Merged the branch ${branch.id}, which changed ${count(keys.length, 'node')}.`;
    await this.workItems.log(context, branch.workItem, line);
    return this.branches.get(context, branch.id);
  }

  /** Reads only what the branch touches, so its cost follows the size of the branch, not of main. */
  async plan(context: Context, branch: string): Promise<MergePlan> {
    const [nodes, links] = [await storedNodes(context, branch), await storedLinks(context, branch)];
    const keys = new Set([...nodes.map((node) => node.key), ...links.flatMap((link) => [link.src, link.dst])]);
    const deleted = nodes.filter((node) => node.deleted).map((node) => node.key);
    const parents = links.filter((link) => link.relation === CONTAINS && !link.deleted).map((link) => link.src);
    const mainLinks = [
      ...(await storedLinks(context, MAIN, links)),
      ...(await storedLinksTouching(context, MAIN, deleted)),
      ...(await new View(context, MAIN).ancestry(parents)),
    ];
    return new MergePlan({
      types: await this.types.all(context),
      nodes,
      links,
      mainNodes: await storedNodes(context, MAIN, [...keys]),
      mainLinks,
    });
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
  refusal.announce = (context) =>
    announceConflicts(
      context,
      branch,
      conflicts.map((conflict) => conflict.id),
    );
  return refusal;
}
