import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { Extends, NOW, quote, Refusal, type Context } from '../../../core/index.js';
import {
  BranchesService,
  choices,
  labelOf,
  lockKnowledge,
  MAIN,
  RunSupervisor,
  slug,
  WorkItems,
} from '../../knowledge-base/index.js';
import type { Supervision } from '../../knowledge-base/index.js';
import type { Instance } from '../instances/instances.dto.js';
import { announce } from '../orchestration.events.js';
import { renewLease } from './run-lease.js';
import { RunReader } from './run-reader.js';
import { RunEntity, RunStageEntity } from './run.entity.js';
import type { ProgressInput, Run, RunStatus } from './runs.dto.js';
import { supervise } from './supervision.js';

export interface Ending {
  outcome: Exclude<RunStatus, 'running'>;
  message?: string;
  commit?: string;
}

@Injectable()
@Extends(RunSupervisor)
export class RunsService implements RunSupervisor {
  constructor(
    private readonly reader: RunReader,
    private readonly workItems: WorkItems,
    private readonly branches: BranchesService,
  ) {}

  async supervise(context: Context, id: string): Promise<Supervision> {
    const run = await this.renew(context, id, 'run');
    const branch = await this.branches.forRun(context, run);
    if (branch !== run.branch) await context.db.table(RunEntity).update({ id }, { branch });
    return supervise(context, { ...run, branch });
  }

  /** Renews a run's lease, and with it the hold on its work item. */
  async renew(context: Context, id: string, argument = 'id'): Promise<RunEntity> {
    const run = await renewLease(context, id, argument);
    await this.workItems.renewHold(context, run.workItem, id);
    return run;
  }

  async progress(context: Context, { id, stage, message = '' }: ProgressInput): Promise<Run> {
    await lockKnowledge(context);
    const { flow } = await this.renew(context, id);
    const stages = flow.prompt.stages.map((declared) => declared.id);
    if (stages.length > 0 && !stages.includes(slug(stage))) {
      throw new Refusal(
        'refused',
        `\`stage\` ${quote(stage)} is not a stage of the flow ${flow.id}. Its stages are: ${choices(stages)}.`,
      );
    }
    const reported = stages.length > 0 ? slug(stage) : stage;
    await context.db.table(RunStageEntity).insert({ runId: id, stage: reported, message });
    announce(context, 'run.progressed', { run: id, flow: flow.id, stage: reported, message });
    return this.reader.get(context, id);
  }

  /** Ends a run, and does what its flow asks then. The caller moves its instance on. */
  async close(
    context: Context,
    run: RunEntity,
    { outcome, message, commit }: Ending,
    instance?: Instance,
  ): Promise<void> {
    const { id, flow, branch, workItem, holder } = run;
    context.partOf(id);
    await context.db.table(RunEntity).update({ id }, { status: outcome, message, commit, finishedAt: NOW });
    if (commit && branch !== MAIN && (await this.branches.get(context, branch)).status === 'open') {
      await this.branches.recordCommit(context, { id: branch, commit, message });
    }
    await this.releaseWorkItem(context, run, { outcome, message, commit });
    const state = outcome === 'ok' ? flow.workItem?.onFinish : flow.workItem?.onFail;
    if (workItem && state) await this.workItems.move(context, workItem, state, id);
    const [item] = await this.workItems.find(context, [workItem]);
    announce(context, outcome === 'ok' ? 'run.finished' : 'run.failed', {
      run: id,
      flow: flow.id,
      flowName: flow.name,
      outcome,
      message,
      commit,
      workItem,
      title: item ? labelOf(item) : null,
      instance: instance?.id,
      orchestration: instance?.orchestration ?? null,
      startedBy: instance?.startedBy ?? holder.userId,
    });
  }

  /** Ends the runs of instances that are being stopped. It emits no event, since nobody has failed. */
  async stopForInstances(context: Context, instanceIds: readonly string[], message: string): Promise<void> {
    const where = { instance: Any(instanceIds), status: 'running' as const };
    const runs = await context.db.table(RunEntity).updateWhere(where, { status: 'error', message, finishedAt: NOW });
    for (const run of runs) await this.releaseWorkItem(context, run, { outcome: 'error', message });
  }

  private async releaseWorkItem(context: Context, { id, flow, workItem }: RunEntity, ending: Ending): Promise<void> {
    const { outcome, message, commit } = ending;
    const verb = { ok: 'finished', failed: 'failed', error: 'was stopped' }[outcome];
    const details = `${commit ? ` at the commit ${commit}` : ''}${message ? `: ${message}` : '.'}`;
    await this.workItems.endHold(context, workItem, id);
    await this.workItems.log(context, workItem, `The run ${id} of the flow ${flow.id} ${verb}${details}`);
  }
}
