import { Injectable } from '@nestjs/common';
import { count, Refusal, type Context } from '../../../core/index.js';
import { BranchesService, keysOf, MAIN, MergeService, WorkItems, type Work } from '../../knowledge-base/index.js';
import type { MachineState } from '../machines/machines.dto.js';
import { storedActor } from '../stored-actor.js';
import { liveInstances } from './instance-lookup.js';
import type { InstanceDraft } from './instance.entity.js';

/** How an instance is left whose branch cannot be merged yet. */
type Unmerged = Pick<InstanceDraft, 'status' | 'reason' | 'mergesAs'>;
export type Merging = Pick<InstanceDraft, 'subject' | 'branch'>;

/** Merges an instance's branch, in a state that asks for that. The caller holds the knowledge lock. */
@Injectable()
export class MergeStep {
  constructor(
    private readonly workItems: WorkItems,
    private readonly merges: MergeService,
    private readonly branches: BranchesService,
  ) {}

  async attempt(context: Context, instance: InstanceDraft, state: MachineState): Promise<Unmerged | undefined> {
    const { id, orchestration, subject, branch } = instance;
    if (branch === MAIN) return undefined;
    const { status, workItem } = await this.branches.get(context, branch);
    if (status === 'merged') return undefined;
    const [blocker] = await this.blockingWork(context, [instance]);
    if (blocker) return this.blockedBy(context, blocker, branch);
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
   * Returns for each instance the work that keeps its open branch from merging and that no machine can finish: its subject,
   * or the branch's own work item. Work that waiting will not clear comes first.
   */
  async blockingWork(context: Context, instances: readonly Merging[]): Promise<(Work | undefined)[]> {
    const branches = instances.map(({ branch }) => branch);
    const gates = await this.branches.gatesOf(context, branches);
    const keys = instances.flatMap(({ subject, branch }) => [subject, gates.get(branch) ?? null]);
    const items = await this.workItems.find(context, keys);
    return branches.map((branch, index) => {
      const unfinished = items.slice(2 * index, 2 * index + 2).filter((item): item is Work => Boolean(item?.obstacle));
      return gates.has(branch) ? (unfinished.find((item) => !item.obstacle?.isTemporary) ?? unfinished[0]) : undefined;
    });
  }

  /** Conflicts need a person, so they are reported now and not after the wait. */
  private async blockedBy(context: Context, { key, obstacle }: Work, branch: string): Promise<Unmerged> {
    const reason = `The merge of ${branch} waits for ${key}, which ${obstacle!.text}.`;
    if (!obstacle!.isTemporary) return stuck(`${reason} Then retry the instance, or cancel it.`);
    const { conflicts } = await this.merges.plan(context, branch);
    return conflicts.length > 0
      ? conflicted(branch, conflicts.length)
      : { status: 'waiting', reason, mergesAs: storedActor(context.actor) };
  }

  private async merge(context: Context, branch: string): Promise<Unmerged | undefined> {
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

function stuck(reason: string): Unmerged {
  return { status: 'stuck', reason, mergesAs: null };
}

function conflicted(branch: string, conflicts: number): Unmerged {
  return stuck(
    `The branch ${branch} has ${count(conflicts, 'conflict')} with main. Diff it, resolve them, then retry.`,
  );
}
