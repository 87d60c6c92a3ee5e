import { Injectable } from '@nestjs/common';
import { count, leavesDecisionsToPeople, type Context } from '../../../core/index.js';
import { choices, labelOf, WorkItems, type Work } from '../../knowledge-base/index.js';
import { exitsOf, REJECTED, stateOf, targetOf } from '../machines/machine-rules.js';
import type { Machine, MachineState } from '../machines/machines.dto.js';
import { announce } from '../orchestration.events.js';
import type { InstanceDraft, InstanceEntity, Standing, StepCause } from './instance.entity.js';
import { saveStep } from './instances.repository.js';
import { MergeStep } from './merge-step.js';
import { isBuiltElsewhere, reworkStateOf } from './rework.js';

/** Moves an instance through its machine. The caller holds the knowledge lock. */
@Injectable()
export class Engine {
  constructor(
    private readonly workItems: WorkItems,
    private readonly mergeStep: MergeStep,
  ) {}

  /** A run that stops to ask has not failed, so its step is offered again after the answer. */
  async afterRun(
    context: Context,
    machine: Machine,
    instance: InstanceDraft,
    cause: StepCause & { signal: string },
    startedAt: string,
  ): Promise<InstanceEntity> {
    const item = cause.signal === 'failed' ? await this.subjectOf(context, instance) : undefined;
    const hasAsked =
      item && (item.hasOpenQuestion || (await this.workItems.wasQuestionedSince(context, item, startedAt)));
    if (!hasAsked) return this.follow(context, machine, instance, cause);
    // A step that need not wait counts as a visit, or a run that answers its own questions could fail for ever.
    return this.enter(context, machine, instance, cause, { counts: !item.hasOpenQuestion });
  }

  /** Follows the transition for a signal or a run's outcome. */
  async follow(
    context: Context,
    machine: Machine,
    instance: InstanceDraft,
    cause: StepCause & { signal: string },
  ): Promise<InstanceEntity> {
    const { signal } = cause;
    const target = targetOf(machine, instance.state, signal);
    if (target && stateOf(machine, target)) {
      const isBuilt = instance.isBuilt || (cause.event === 'finished' ? signal === 'ok' : signal === REJECTED);
      return this.enter(context, machine, { ...instance, state: target, isBuilt }, cause);
    }
    // A lapsed lease says nothing about the work, so unless the machine has a plan for it, the work is offered again.
    // And a state that was made final while the run was out has nowhere to lead.
    const staysPut = signal === 'error' || stateOf(machine, instance.state)?.final;
    if (!target && staysPut) return this.enter(context, machine, instance, cause, { counts: false });
    const reason = target
      ? `The transition on '${signal}' leads to the unknown state '${target}'.`
      : `The state '${instance.state}' has no transition on '${signal}'; it takes: ${signalsOf(machine, instance.state)}. Retry the instance to have it enter the state again.`;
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
    const instance = { ...arriving, run: null, visits: [...visits.set(state.id, times)] };
    if (counts && times > machine.maxVisits) {
      const reason = `It has entered '${state.id}' more than ${count(machine.maxVisits, 'time')}.`;
      return this.markStuck(context, machine, instance, cause, reason);
    }
    const item = await this.subjectOf(context, instance);
    if (item) await this.moveSubject(context, item, state, cause.run ?? undefined);
    if (state.mergeBranch && item?.shortfall && reworkStateOf(machine, instance)) {
      await passThrough(context, instance, cause);
      return this.sendBack(context, machine, instance, `${labelOf(item)} ${item.shortfall}.`);
    }
    const unmerged = state.mergeBranch ? await this.mergeStep.attempt(context, instance, state) : undefined;
    const standing = unmerged ?? standingIn(machine, state, item);
    if (standing.status === 'ready' && item && isBuiltElsewhere(machine, instance, item)) {
      await passThrough(context, instance, cause);
      const skipped = { event: 'skipped', signal: 'ok' } as const;
      return this.follow(context, machine, { ...instance, isBuilt: !item.finished }, skipped);
    }
    return this.save(context, machine, { ...instance, ...standing }, cause);
  }

  /** Returns rejected work to building. Where the machine runs no flow, the instance enters its own state again. */
  sendBack(context: Context, machine: Machine, instance: InstanceDraft, message: string): Promise<InstanceEntity> {
    const state = reworkStateOf(machine, instance) ?? instance.state;
    const cause = { event: 'sent_back', signal: REJECTED, message } as const;
    return this.enter(context, machine, { ...instance, state, isBuilt: false }, cause);
  }

  markStuck(
    context: Context,
    machine: Machine,
    instance: InstanceDraft,
    cause: StepCause,
    reason: string,
  ): Promise<InstanceEntity> {
    return this.save(context, machine, { ...instance, status: 'stuck', awaits: null, run: null, reason }, cause);
  }

  /** Call it after saving a machine. An idle instance whose state now works differently enters that state again. */
  async adapt(context: Context, machine: Machine, instance: InstanceEntity): Promise<void> {
    const { status, awaits } = instance;
    if (status !== 'ready' && status !== 'waiting') return;
    const state = stateOf(machine, instance.state)!;
    if (awaits === 'merge' && state.mergeBranch) return;
    if (awaits === 'merge' || state.final || Boolean(state.flow) === (awaits === 'signal')) {
      await this.enter(context, machine, instance, { event: 'adapted' }, { counts: false });
    } else if (awaits === 'signal' && exitsOf(machine, state.id).length === 0) {
      const reason = `The state '${state.id}' no longer has a way out.`;
      await this.markStuck(context, machine, instance, { event: 'adapted' }, reason);
    }
  }

  async save(context: Context, machine: Machine, instance: InstanceDraft, cause: StepCause): Promise<InstanceEntity> {
    const { id, state, status, reason, run, startedBy } = instance;
    const message = status === 'stuck' ? [cause.message, reason].filter(Boolean).join('\n') : cause.message;
    const item = await this.subjectOf(context, instance);
    const subject = item?.key ?? instance.subject;
    const saved = await saveStep(context, { ...instance, subject }, { ...cause, message });
    const names = { orchestration: machine.id, orchestrationName: machine.name, title: item ? labelOf(item) : null };
    announce(context, `instance.${status}`, { instance: id, ...names, state, subject, reason, run, startedBy });
    return saved;
  }

  private async subjectOf(context: Context, { subject }: InstanceDraft): Promise<Work | undefined> {
    return (await this.workItems.find(context, [subject]))[0] ?? undefined;
  }

  /** A final state that merges finishes the work, whatever its name. Where people decide, that is left to one. */
  private async moveSubject(context: Context, { key, states }: Work, state: MachineState, run?: string): Promise<void> {
    const last = states.at(-1);
    const target = state.final && state.mergeBranch ? last : states.find((each) => each === state.id);
    if (target && !(target === last && leavesDecisionsToPeople(context.actor)))
      await this.workItems.move(context, key, target, run);
  }
}

function standingIn(machine: Machine, { id, final, flow }: MachineState, item: Work | undefined): Standing {
  if (final) return { status: 'done', awaits: null, reason: null };
  if (!flow)
    return { status: 'waiting', awaits: 'signal', reason: `It waits for a signal: ${signalsOf(machine, id)}.` };
  return item?.hasOpenQuestion
    ? { status: 'waiting', awaits: 'answer', reason: `It waits for the answer to a question on ${labelOf(item)}.` }
    : { status: 'ready', awaits: null, reason: null };
}

/** Records a step after which the instance moves on at once, and so tells nobody of it. */
async function passThrough(context: Context, instance: InstanceDraft, cause: StepCause): Promise<void> {
  if (cause.event !== 'resumed') await saveStep(context, { ...instance, status: 'ready' }, cause);
}

function signalsOf(machine: Machine, state: string): string {
  return choices(exitsOf(machine, state).map(({ on }) => on));
}
