import { Injectable } from '@nestjs/common';
import { count, Refusal, type Context } from '../../../core/index.js';
import { BranchesService, choices, MAIN, MergeService, WorkItems } from '../../knowledge-base/index.js';
import { announce } from '../events.js';
import { exitsOf, stateOf, targetOf, type Machine } from '../machines/machine-rules.js';
import type { MachineState } from '../machines/machines.dto.js';
import { ENDED, saveStep, selectInstances, type Happening, type InstanceRow } from './instance-rows.js';
import type { InstanceStatus } from './instances.dto.js';

export type Moving = Omit<InstanceRow, 'createdAt' | 'updatedAt'>;

/** How an instance moves through its machine. The caller holds the knowledge lock. */
@Injectable()
export class Engine {
  constructor(
    private readonly workItems: WorkItems,
    private readonly merges: MergeService,
    private readonly branches: BranchesService,
  ) {}

  /** Follows the transition for a signal or a run's outcome. */
  follow(
    context: Context,
    machine: Machine,
    instance: Moving,
    what: Happening & { signal: string },
  ): Promise<InstanceRow> {
    const target = targetOf(machine, instance.state, what.signal);
    if (target && stateOf(machine, target)) return this.enter(context, machine, { ...instance, state: target }, what);
    // A lapsed lease says nothing about the work, so unless the machine has a plan for it, the work is offered again.
    // And a state that was made final while the run was out has nowhere to lead.
    const staysPut = what.signal === 'error' || stateOf(machine, instance.state)?.final;
    if (!target && staysPut) return this.enter(context, machine, instance, what, { counts: false });
    const reason = target
      ? `The transition on '${what.signal}' leads to the unknown state '${target}'.`
      : `The state '${instance.state}' has no transition on '${what.signal}'; it takes: ${signalsOf(machine, instance.state)}. Retry the instance to have it enter the state again.`;
    return this.stick(context, machine, instance, what, reason);
  }

  /** Enters the instance's `state`: moves the subject, merges if the state says so, and comes to rest. */
  async enter(
    context: Context,
    machine: Machine,
    arriving: Moving,
    what: Happening,
    { counts = true } = {},
  ): Promise<InstanceRow> {
    const state = stateOf(machine, arriving.state)!;
    const visits = new Map(arriving.visits);
    const times = (visits.get(state.id) ?? 0) + Number(counts);
    const instance = { ...arriving, visits: [...visits.set(state.id, times)] };
    if (counts && times > machine.maxVisits) {
      return this.stick(
        context,
        machine,
        instance,
        what,
        `It has entered '${state.id}' more than ${count(machine.maxVisits, 'time')}.`,
      );
    }
    if (instance.subject) await this.workItems.move(context, instance.subject, state.id, what.run ?? undefined);
    const obstacle = state.mergeBranch ? await this.merge(context, instance, state) : undefined;
    if (obstacle) return this.stick(context, machine, instance, what, obstacle);
    const status = statusIn(state);
    const reason = status === 'waiting' ? `It waits for a signal: ${signalsOf(machine, state.id)}.` : null;
    return this.rest(context, machine, { ...instance, status, run: null, reason }, what);
  }

  stick(context: Context, machine: Machine, instance: Moving, what: Happening, reason: string): Promise<InstanceRow> {
    return this.rest(context, machine, { ...instance, status: 'stuck', run: null, reason }, what);
  }

  /** After its machine was saved: an instance at rest in a state that now works differently enters it afresh. */
  async adapt(context: Context, machine: Machine, instance: InstanceRow): Promise<void> {
    if (instance.status !== 'ready' && instance.status !== 'waiting') return;
    const status = statusIn(stateOf(machine, instance.state)!);
    if (status !== instance.status)
      await this.enter(context, machine, instance, { event: 'adapted' }, { counts: false });
    else if (status === 'waiting' && exitsOf(machine, instance.state).length === 0) {
      await this.stick(
        context,
        machine,
        instance,
        { event: 'adapted' },
        `The state '${instance.state}' no longer has a way out.`,
      );
    }
  }

  async rest(context: Context, machine: Machine, instance: Moving, what: Happening): Promise<InstanceRow> {
    const { id, state, status, subject, reason, run, startedBy } = instance;
    const message = status === 'stuck' ? [what.message, reason].filter(Boolean).join('\n') : what.message;
    const saved = await saveStep(context, instance, { ...what, message });
    const [item] = await this.workItems.find(context, [subject]);
    const names = { orchestration: machine.id, orchestrationName: machine.name, title: item?.title ?? null };
    announce(context, `instance.${status}`, { instance: id, ...names, state, subject, reason, run, startedBy });
    return saved;
  }

  /** Says why not, if the branch cannot be merged. */
  private async merge(
    context: Context,
    { id, orchestration, branch }: Moving,
    { final }: MachineState,
  ): Promise<string | undefined> {
    if (branch === MAIN) return undefined;
    const { status } = await this.branches.get(context, branch);
    if (status === 'merged') return undefined;
    // Merging a shared branch now would carry the others' unfinished work into main.
    const others = await selectInstances(context, 'branch = $2 AND id <> $3 AND status <> ALL($4)', [
      branch,
      id,
      ENDED,
    ]);
    if (others.length > 0) {
      const lastOneWillMerge = final && others.every((other) => other.orchestration === orchestration);
      return lastOneWillMerge
        ? undefined
        : `The branch ${branch} is still used by ${count(others.length, 'other instance')}. Retry once they have ended.`;
    }
    try {
      await this.merges.merge(context, { id: branch, force: false });
      return undefined;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const conflicts = (error.details?.conflicts as unknown[] | undefined)?.length;
      if (!conflicts) return error.message;
      await error.announce?.(context);
      return `The branch ${branch} has ${count(conflicts, 'conflict')} with main. Diff it, resolve them, then retry.`;
    }
  }
}

function statusIn({ final, flow }: MachineState): InstanceStatus {
  if (final) return 'done';
  return flow ? 'ready' : 'waiting';
}

function signalsOf(machine: Machine, state: string): string {
  return choices(exitsOf(machine, state).map(({ on }) => on));
}
