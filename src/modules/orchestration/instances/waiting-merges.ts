import { Injectable, type OnModuleInit } from '@nestjs/common';
import { IsNull, Not } from 'typeorm';
import { Executor, Extensions, groupBy, type Context } from '../../../core/index.js';
import { Database, Jobs } from '../../../platform/index.js';
import { lockKnowledge, WorkItemProvider } from '../../knowledge-base/index.js';
import { MACHINES } from '../machines/machine-rules.js';
import { inAbsenceOf } from '../stored-actor.js';
import { Engine } from './engine.js';
import { InstanceEntity } from './instance.entity.js';
import { waitingMerges, workspacesWithWaitingMerges } from './instances.repository.js';
import { MergeStep, type Merging } from './merge-step.js';

/**
 * Moves on the instances whose merge waited for work. The transaction that finishes the work cannot do it, since it
 * holds that work's row and the knowledge lock must come first.
 */
@Injectable()
export class WaitingMerges implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly executor: Executor,
    private readonly jobs: Jobs,
    private readonly engine: Engine,
    private readonly mergeStep: MergeStep,
    private readonly extensions: Extensions,
  ) {}

  onModuleInit(): void {
    this.jobs.onEvents({
      name: 'resume-merges',
      types: this.extensions.all(WorkItemProvider).flatMap(({ endingEvents = [] }) => endingEvents),
      select: async (db, events) => {
        const workspaceIds = events.map((event) => event.workspaceId);
        const waiting = await workspacesWithWaitingMerges(db, workspaceIds);
        return events.filter((event) => waiting.includes(event.workspaceId));
      },
      run: async (events) => {
        for (const workspaceId of new Set(events.map((event) => event.workspaceId))) await this.catchUp(workspaceId);
      },
    });
  }

  /** Makes the merges that are due in one workspace, or else in all. */
  async catchUp(workspaceId?: string): Promise<void> {
    const waiting = await this.database.autocommit((db) => waitingMerges(db, workspaceId));
    for (const group of groupBy(waiting, ({ mergesAs }) => mergesAs.workspace.id).values()) {
      const due = await this.executor.writeAs(group[0]!.mergesAs, 'findDueMerges', (context) =>
        this.due(context, group),
      );
      for (const { id, mergesAs } of due) {
        const absent = await this.database.autocommit((db) => inAbsenceOf(db, mergesAs));
        await this.executor.writeAs(absent, 'resumeMerge', (context) => this.resume(context, id));
      }
    }
  }

  private async due<Row extends Merging>(context: Context, waiting: Row[]): Promise<Row[]> {
    const blockers = await this.mergeStep.blockingWork(context, waiting);
    return waiting.filter((_instance, index) => !blockers[index]?.obstacle?.isTemporary);
  }

  /** Does nothing if another call got there while this one waited for the lock. */
  private async resume(context: Context, id: string): Promise<void> {
    await lockKnowledge(context);
    const waiting = await context.db.table(InstanceEntity).findBy({ id, mergesAs: Not(IsNull()) });
    const [instance] = await this.due(context, waiting);
    if (!instance) return;
    const machine = await MACHINES.get(context, instance.orchestration);
    await this.engine.enter(context, machine, instance, { event: 'resumed' }, { counts: false });
  }
}
