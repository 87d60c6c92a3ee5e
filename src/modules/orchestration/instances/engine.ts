import { Injectable } from '@nestjs/common';
import { count, type Context } from '../../../core/index.js';
import { choices, labelOf, WorkItems } from '../../knowledge-base/index.js';
import { announce } from '../orchestration.events.js';
import { exitsOf, stateOf, targetOf } from '../machines/machine-rules.js';
import type { Machine, MachineState } from '../machines/machines.dto.js';
import type { InstanceDraft, InstanceEntity, StepCause } from './instance.entity.js';
import type { InstanceStatus } from './instances.dto.js';
import { saveStep } from './instances.repository.js';
import { MergeStep } from './merge-step.js';

/** Moves an instance through its machine. The caller holds the knowledge lock. */
@Injectable()
export class Engine {
  constructor(
    private readonly workItems: WorkItems,
    private readonly mergeStep: MergeStep,
  ) {}

  /** Follows the transition for a signal or a run's outcome. */
  follow(
    context: Context,
    machine: Machine,
    instance: InstanceDraft,
    cause: StepCause & { signal: string },
  ): Promise<InstanceEntity> {
    const target = targetOf(machine, instance.state, cause.signal);
    if (target && stateOf(machine, target)) return this.enter(context, machine, { ...instance, state: target }, cause);
    // A lapsed lease says nothing about the work, so unless the machine has a plan for it, the work is offered again.
    // And a state that was made final while the run was out has nowhere to lead.
    const staysPut = cause.signal === 'error' || stateOf(machine, instance.state)?.final;
    if (!target && staysPut) return this.enter(context, machine, instance, cause, { counts: false });
    const reason = target
      ? `The transition on '${cause.signal}' leads to the unknown state '${target}'.`
      : `The state '${instance.state}' has no transition on '${cause.signal}'; it takes: ${signalsOf(machine, instance.state)}. Retry the instance to have it enter the state again.`;
    return this.markStuck(context, machine, instance, cause, reason);
  }

  /** Enters the instance's `state`: moves the subject, merges if the state says so, and saves the instance. */
  async enter(
    context: Context,
    machine: Machine,
    arriving: InstanceDraft,
    cause: StepCause,
    { counts = true } = {},
  ): Promise<InstanceEntity> {
    const state = stateOf(machine, arriving.state)!;
    const visits = new Map(arriving.visits);
    const times = (visits.get(state.id) ?? 0) + Number(counts);
    const instance = { ...arriving, mergesAs: null, visits: [...visits.set(state.id, times)] };
    if (counts && times > machine.maxVisits) {
      return this.markStuck(
        context,
        machine,
        instance,
        cause,
        `It has entered '${state.id}' more than ${count(machine.maxVisits, 'time')}.`,
      );
    }
    if (instance.subject) await this.workItems.move(context, instance.subject, state.id, cause.run ?? undefined);
    const obstacle = state.mergeBranch ? await this.mergeStep.attempt(context, instance, state) : undefined;
    if (obstacle) return this.save(context, machine, { ...instance, ...obstacle, run: null }, cause);
    const status = statusIn(state);
    const reason = status === 'waiting' ? `It waits for a signal: ${signalsOf(machine, state.id)}.` : null;
    return this.save(context, machine, { ...instance, status, run: null, reason }, cause);
  }

  markStuck(
    context: Context,
    machine: Machine,
    instance: InstanceDraft,
    cause: StepCause,
    reason: string,
  ): Promise<InstanceEntity> {
    return this.save(context, machine, { ...instance, status: 'stuck', run: null, reason }, cause);
  }

  /** Call it after saving a machine. An idle instance whose state now works differently enters that state again. */
  async adapt(context: Context, machine: Machine, instance: InstanceEntity): Promise<void> {
    if (instance.status !== 'ready' && instance.status !== 'waiting') return;
    const state = stateOf(machine, instance.state)!;
    if (instance.mergesAs && state.mergeBranch) return;
    const status = statusIn(state);
    if (status !== instance.status || instance.mergesAs)
      await this.enter(context, machine, instance, { event: 'adapted' }, { counts: false });
    else if (status === 'waiting' && exitsOf(machine, instance.state).length === 0) {
      await this.markStuck(
        context,
        machine,
        instance,
        { event: 'adapted' },
        `The state '${instance.state}' no longer has a way out.`,
      );
    }
  }

  async save(context: Context, machine: Machine, instance: InstanceDraft, cause: StepCause): Promise<InstanceEntity> {
    const { id, state, status, reason, run, startedBy } = instance;
    const message = status === 'stuck' ? [cause.message, reason].filter(Boolean).join('\n') : cause.message;
    const [item] = await this.workItems.find(context, [instance.subject]);
    const subject = item?.key ?? instance.subject;
    const mergesAs = status === 'waiting' ? instance.mergesAs : null;
    const saved = await saveStep(context, { ...instance, subject, mergesAs }, { ...cause, message });
    const names = { orchestration: machine.id, orchestrationName: machine.name, title: item ? labelOf(item) : null };
    announce(context, `instance.${status}`, { instance: id, ...names, state, subject, reason, run, startedBy });
    return saved;
  }
}

function statusIn({ final, flow }: MachineState): InstanceStatus {
  if (final) return 'done';
  return flow ? 'ready' : 'waiting';
}

function signalsOf(machine: Machine, state: string): string {
  return choices(exitsOf(machine, state).map(({ on }) => on));
}
