import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Executor, Extensions, reasonToRefuse, type Actor, type Context } from '../../../core/index.js';
import { Database, Jobs } from '../../../platform/index.js';
import { lockKnowledge, WorkItemProvider, WorkItems, WRITE_KNOWLEDGE } from '../../knowledge-base/index.js';
import { MACHINES, stateOf } from '../machines/machine-rules.js';
import type { Machine } from '../machines/machines.dto.js';
import { inAbsenceOf } from '../stored-actor.js';
import { Engine } from './engine.js';
import { requireInstance } from './instance-lookup.js';
import { mergedBranches, watchedInstances, watchedWorkspaces, type Watched } from './instances.repository.js';
import { MergeStep } from './merge-step.js';
import { isBuiltElsewhere, isOvertaken } from './rework.js';

type Placed = Watched & { machine: Machine };

/**
 * Keeps idle instances true to their work and their branches, which change without them. The transaction that changes
 * a card cannot do it, since it holds that card's row and the knowledge lock must come first.
 */
@Injectable()
export class WorkWatcher implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly executor: Executor,
    private readonly jobs: Jobs,
    private readonly engine: Engine,
    private readonly mergeStep: MergeStep,
    private readonly workItems: WorkItems,
    private readonly extensions: Extensions,
  ) {}

  onModuleInit(): void {
    const ofWork = this.extensions.all(WorkItemProvider).flatMap(({ endingEvents = [] }) => endingEvents);
    this.jobs.onEvents({
      name: 'resume-merges',
      types: [...ofWork, 'node.moved', 'branch.merged'],
      select: async (db, events) => {
        const workspaceIds = events.map((event) => event.workspaceId);
        const watched = (await watchedWorkspaces(db, workspaceIds)).map(({ workspaceId }) => workspaceId);
        return events.filter((event) => watched.includes(event.workspaceId));
      },
      run: (events) => this.lookAt(events.map((event) => event.workspaceId)),
    });
  }

  /** Makes the moves that are due in the caller's workspace, or without a caller in all. */
  catchUp(caller?: Actor): Promise<void> {
    const mayWrite = caller && !reasonToRefuse(caller, WRITE_KNOWLEDGE, true);
    return this.lookAt(caller && [caller.workspace.id], mayWrite ? caller : undefined);
  }

  /** An instance moves in the name of whoever moved it last. `standIn` serves for one that has no record of that. */
  private async lookAt(workspaceIds?: string[], standIn?: Actor): Promise<void> {
    for (const { movedBy } of await this.database.autocommit((db) => watchedWorkspaces(db, workspaceIds))) {
      const looker = movedBy ?? standIn;
      if (!looker) continue;
      const due = await this.executor.writeAs(looker, 'findDueInstances', async (context) => {
        const instances = [];
        for (const { id } of await this.due(context)) instances.push(await requireInstance(context, id));
        return instances;
      });
      for (const { id, movedBy: mover } of due) {
        const actor = mover ?? standIn;
        if (!actor) continue;
        const absent = await this.database.autocommit((db) => inAbsenceOf(db, actor));
        await this.executor.writeAs(absent, 'resumeMerge', (context) => this.resume(context, id));
      }
    }
  }

  /** Does nothing if another call got there while this one waited for the lock. */
  private async resume(context: Context, id: string): Promise<void> {
    await lockKnowledge(context);
    if ((await this.due(context, id)).length === 0) return;
    const instance = await requireInstance(context, id);
    const machine = await MACHINES.get(context, instance.orchestration);
    await this.engine.enter(context, machine, instance, { event: 'resumed' }, { counts: false });
  }

  /** Returns the instances, or the one, that would stand otherwise if they entered their state again. */
  private async due(context: Context, id?: string): Promise<Watched[]> {
    const machines = new Map((await MACHINES.all(context)).map((machine) => [machine.id, machine]));
    // Without the knowledge lock, a machine may have been changed between the two reads.
    const watched = (await watchedInstances(context, id)).flatMap((instance): Placed[] => {
      const machine = machines.get(instance.orchestration);
      return machine && stateOf(machine, instance.state) ? [{ ...instance, machine }] : [];
    });
    const merging = watched.filter(({ awaits }) => awaits === 'merge');
    return [
      ...(await this.waitChanged(
        context,
        merging.filter(({ status }) => status === 'waiting'),
      )),
      ...(await this.mergedByHand(
        context,
        merging.filter(({ status }) => status === 'stuck'),
      )),
      ...(await this.workChanged(
        context,
        watched.filter(({ awaits }) => awaits !== 'merge'),
      )),
    ];
  }

  private async waitChanged(context: Context, waiting: Placed[]): Promise<Placed[]> {
    const merging = waiting.map((instance) => ({ ...instance, state: stateOf(instance.machine, instance.state)! }));
    const waits = await this.mergeStep.waitsOf(context, merging);
    return waiting.filter(({ reason }, index) => waits[index]?.reason !== reason);
  }

  private async mergedByHand(context: Context, stuck: Placed[]): Promise<Placed[]> {
    if (stuck.length === 0) return [];
    const branches = stuck.map(({ branch }) => branch);
    const merged = await mergedBranches(context, branches);
    return stuck.filter(({ branch }) => merged.includes(branch));
  }

  private async workChanged(context: Context, idle: Placed[]): Promise<Placed[]> {
    const subjects = idle.map(({ subject }) => subject);
    const items = await this.workItems.find(context, subjects);
    return idle.filter((instance, index) => {
      const [{ machine, status }, item] = [instance, items[index]];
      if (status === 'waiting') return !item?.hasOpenQuestion;
      if (!item) return false;
      if (status === 'stuck') return isOvertaken(machine, instance, item);
      return item.hasOpenQuestion || isBuiltElsewhere(machine, instance, item);
    });
  }
}
