import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Executor, Extensions, groupBy, type Actor, type Context } from '../../../core/index.js';
import { Database, Jobs } from '../../../platform/index.js';
import { lockKnowledge, WorkItemProvider } from '../../knowledge-base/index.js';
import { MACHINES } from '../machines/machine-rules.js';
import { Engine } from './engine.js';
import { selectInstances, type InstanceRow } from './instance-rows.js';
import { MergeStep } from './merge-step.js';

type Waiting = Pick<InstanceRow, 'id' | 'subject' | 'branch'> & { mergesAs: Actor };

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
        const waiting = await db.rows<{ workspaceId: string }>(
          'SELECT DISTINCT workspace_id FROM instances WHERE merges_as IS NOT NULL AND workspace_id = ANY($1)',
          [events.map((event) => event.workspaceId)],
        );
        return events.filter((event) => waiting.some(({ workspaceId }) => workspaceId === event.workspaceId));
      },
      run: async (events) => {
        for (const workspaceId of new Set(events.map((event) => event.workspaceId))) await this.catchUp(workspaceId);
      },
    });
  }

  /** In one workspace, or else in all. */
  async catchUp(workspaceId?: string): Promise<void> {
    const waiting = await this.database.autocommit((db) =>
      db.rows<Waiting>(
        `SELECT id, subject, branch, merges_as FROM instances
         WHERE merges_as IS NOT NULL AND workspace_id = coalesce($1, workspace_id) ORDER BY seq`,
        [workspaceId],
      ),
    );
    for (const group of groupBy(waiting, ({ mergesAs }) => mergesAs.workspace.id).values()) {
      const due = await this.executor.writeAs(group[0]!.mergesAs, 'findDueMerges', (context) =>
        this.due(context, group),
      );
      for (const { id, mergesAs } of due)
        await this.executor.writeAs(mergesAs, 'resumeMerge', (context) => this.resume(context, id));
    }
  }

  private async due<Row extends Omit<Waiting, 'mergesAs'>>(context: Context, waiting: Row[]): Promise<Row[]> {
    const holdUps = await this.mergeStep.holdUpsOf(context, waiting);
    return waiting.filter((_instance, index) => !holdUps[index]?.obstacle?.isTemporary);
  }

  /** Does nothing if another call got there while this one waited for the lock. */
  private async resume(context: Context, id: string): Promise<void> {
    await lockKnowledge(context);
    const [instance] = await this.due(
      context,
      await selectInstances(context, 'id = $2 AND merges_as IS NOT NULL', [id]),
    );
    if (!instance) return;
    const machine = await MACHINES.get(context, instance.orchestration);
    await this.engine.enter(context, machine, instance, { event: 'resumed' }, { counts: false });
  }
}
