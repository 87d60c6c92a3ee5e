import { Injectable } from '@nestjs/common';
import { count, type Context } from '../../../core/index.js';
import { choices, labelOf, WorkItems } from '../../knowledge-base/index.js';
import { announce } from '../orchestration.events.js';
import { exitsOf, stateOf, targetOf, type Machine } from '../machines/machine-rules.js';
import type { MachineState } from '../machines/machines.dto.js';
import { saveStep, type Happening, type InstanceRow, type Moving } from './instance-rows.js';
import type { InstanceStatus } from './instances.dto.js';
import { MergeStep } from './merge-step.js';

/** How an instance moves through its machine. The caller holds the knowledge lock. */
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
    const instance = { ...arriving, awaitsWork: false, visits: [...visits.set(state.id, times)] };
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
    const obstacle = state.mergeBranch ? await this.mergeStep.attempt(context, instance, state) : undefined;
    if (obstacle) return this.rest(context, machine, { ...instance, ...obstacle, run: null }, what);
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
    const state = stateOf(machine, instance.state)!;
    if (instance.awaitsWork && state.mergeBranch) return;
    const status = statusIn(state);
    if (status !== instance.status || instance.awaitsWork)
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
    const { id, state, status, reason, run, startedBy } = instance;
    const message = status === 'stuck' ? [what.message, reason].filter(Boolean).join('\n') : what.message;
    const [item] = await this.workItems.find(context, [instance.subject]);
    const subject = item?.key ?? instance.subject;
    const saved = await saveStep(context, { ...instance, subject }, { ...what, message });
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
