import { Injectable } from '@nestjs/common';
import { count, Refusal, type Context } from '../../../core/index.js';
import { BranchesService, keysOf, MAIN, MergeService, WorkItems, type Work } from '../../knowledge-base/index.js';
import type { MachineState } from '../machines/machines.dto.js';
import { liveInstances } from './instance-lookup.js';
import type { InstanceDraft, Standing } from './instance.entity.js';

type Merging = Pick<InstanceDraft, 'subject' | 'branch'> & { state: MachineState };

const UNFINISHED = { text: 'is not finished. It merges once a person has finished it', isTemporary: true };

/** Merges an instance's branch, in a state that asks for that. The caller holds the knowledge lock. */
@Injectable()
export class MergeStep {
  constructor(
    private readonly workItems: WorkItems,
    private readonly merges: MergeService,
    private readonly branches: BranchesService,
  ) {}

  /** Returns how the instance is left, if its branch cannot be merged yet. */
  async attempt(context: Context, instance: InstanceDraft, state: MachineState): Promise<Standing | undefined> {
    const { id, orchestration, subject, branch } = instance;
    if (branch === MAIN) return undefined;
    const { status, workItem } = await this.branches.get(context, branch);
    if (status === 'merged') return undefined;
    const [wait] = await this.waitsOf(context, [{ subject, branch, state }]);
    if (wait?.status === 'stuck') return wait;
    if (wait) {
      // Conflicts need a person, so they are reported now and not after the wait.
      const { conflicts } = await this.merges.plan(context, branch);
      return conflicts.length > 0 ? conflicted(branch, conflicts.length) : wait;
    }
    // Merging a shared branch now would carry the others' unfinished work into main.
    const others = (await liveInstances(context, { branch })).filter((other) => other.id !== id);
    if (others.length > 0) {
      if (state.final && others.every((other) => other.orchestration === orchestration)) return undefined;
      const users = count(others.length, 'other instance');
      return stuck(`The branch ${branch} is still used by ${users}. Retry once they have ended.`);
    }
    const unmerged = await this.merge(context, branch);
    // The merge has already logged this on the branch's own work item.
    const [item] = unmerged ? [] : await this.workItems.find(context, [subject]);
    if (item && !keysOf(item).includes(workItem ?? ''))
      await this.workItems.log(context, item.key, `Merged the branch ${branch}.`);
    return unmerged;
  }

  /**
   * Returns how each instance is left by work that keeps its open branch from merging and that the machine could not
   * finish: its subject, or the branch's own work item. Work that waiting will not clear comes first.
   */
  async waitsOf(context: Context, instances: readonly Merging[]): Promise<(Standing | undefined)[]> {
    if (instances.length === 0) return [];
    const branches = instances.map(({ branch }) => branch);
    const gates = await this.branches.gatesOf(context, branches);
    const keys = instances.flatMap(({ subject, branch }) => [subject, gates.get(branch) ?? null]);
    const items = await this.workItems.find(context, keys);
    return instances.map(({ branch, state }, index) => {
      const [subject, gate] = items.slice(2 * index, 2 * index + 2);
      const isLeftToAPerson = subject && state.final && !subject.finished;
      const own = isLeftToAPerson ? { ...subject, obstacle: subject.obstacle ?? UNFINISHED } : subject;
      const unfinished = [own, gate].filter((item): item is Work => Boolean(item?.obstacle));
      const blocker = unfinished.find((item) => !item.obstacle?.isTemporary) ?? unfinished[0];
      return blocker && gates.has(branch) ? blockedBy(blocker, branch) : undefined;
    });
  }

  private async merge(context: Context, branch: string): Promise<Standing | undefined> {
    try {
      await this.merges.merge(context, { id: branch, force: false });
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const conflicts = (error.details?.conflicts as unknown[] | undefined)?.length;
      if (!conflicts) return stuck(error.message);
      await error.announce?.(context);
      return conflicted(branch, conflicts);
    }
  }
}

function blockedBy({ key, obstacle }: Work, branch: string): Standing {
  const reason = `The merge of ${branch} waits for ${key}, which ${obstacle!.text}.`;
  return obstacle!.isTemporary
    ? { status: 'waiting', awaits: 'merge', reason }
    : stuck(`${reason} Then retry the instance, or cancel it.`);
}

function stuck(reason: string): Standing {
  return { status: 'stuck', awaits: 'merge', reason };
}

function conflicted(branch: string, conflicts: number): Standing {
  return stuck(
    `The branch ${branch} has ${count(conflicts, 'conflict')} with main. Diff it, resolve them, then retry or merge it yourself.`,
  );
}
