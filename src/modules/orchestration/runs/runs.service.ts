import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Any } from 'typeorm';
import { Extends, NOW, quote, Refusal, secondsFromNow, type Context } from '../../../core/index.js';
import {
  BranchesService,
  choices,
  keysOf,
  labelOf,
  lockKnowledge,
  MAIN,
  RunSupervisor,
  slug,
  Views,
  WorkItems,
} from '../../knowledge-base/index.js';
import type { Supervision, Work } from '../../knowledge-base/index.js';
import { announce } from '../orchestration.events.js';
import { flowProblems } from '../flows/flow-rules.js';
import type { FlowDefinition } from '../flows/flows.dto.js';
import { FLOWS, FlowsService } from '../flows/flows.service.js';
import type { Instance } from '../instances/instances.dto.js';
import { storedActor } from '../stored-actor.js';
import { quoted, writeBrief, type MachinePosition } from './brief.js';
import { RunReader } from './run-reader.js';
import { renewLease } from './run-lease.js';
import { RunEntity, RunStageEntity } from './run.entity.js';
import { DEFAULT_LEASE_SECONDS } from './runs.dto.js';
import type { Briefing, ProgressInput, Run, RunStatus, StartRunInput } from './runs.dto.js';
import { lastFinishedRun } from './runs.repository.js';
import { supervise } from './supervision.js';

/** What an instance adds to the run that it starts. */
export interface InstanceOptions {
  instance: string;
  leaseSeconds: number;
  position: MachinePosition;
  notes: string[];
}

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
    private readonly flows: FlowsService,
    private readonly workItems: WorkItems,
    private readonly branches: BranchesService,
    private readonly views: Views,
  ) {}

  async supervise(context: Context, id: string): Promise<Supervision> {
    return supervise(context, await this.renew(context, id, 'run'));
  }

  /** Any refusal comes before the first write, so that an orchestration may catch it and go on to other work. */
  async start(context: Context, input: StartRunInput, options?: InstanceOptions): Promise<Briefing> {
    await lockKnowledge(context);
    const [flow, catalog] = [await FLOWS.get(context, input.id), await this.flows.catalog(context)];
    const problems = flowProblems(flow, catalog);
    if (problems.length > 0) throw new Refusal('refused', `The flow ${flow.id} is not ready. ${problems.join(' ')}`);
    const item = await this.workFor(context, flow, input.workItem);
    const { branch } = await this.views.write(
      context,
      input.branch ?? (item && (await this.branches.openFor(context, item.key))),
    );
    const [id, leaseSeconds] = [randomUUID(), options?.leaseSeconds ?? DEFAULT_LEASE_SECONDS];
    const hold = item && (await this.workItems.hold(context, item, { run: id, leaseSeconds, claim: input.claim }));

    context.partOf(id);
    const run = await context.db.table(RunEntity).insertOne({
      id,
      workspaceId: context.actor.workspace.id,
      flow,
      holder: storedActor(context.actor),
      status: 'running',
      branch,
      workItem: item?.key,
      instance: options?.instance,
      leaseSeconds,
      expiresAt: () => secondsFromNow(leaseSeconds),
    });
    await this.workItems.log(context, run.workItem, `Started the run ${id} of the flow ${flow.id}.`);
    if (item && flow.workItem?.onStart) await this.workItems.move(context, item.key, flow.workItem.onStart, run.id);
    announce(context, 'run.started', { run: run.id, flow: flow.id, workItem: run.workItem, instance: run.instance });
    const gitBranch = branch === MAIN ? null : (await this.branches.get(context, branch)).gitBranch;
    const work = item && { ...(await this.withContent(context, item)), hold };
    const notes = options?.notes ?? (await lastFailure(context, flow.id, item));
    return {
      run: run.id,
      branch,
      expiresAt: run.expiresAt,
      prompt: writeBrief({ run, catalog, work, gitBranch, notes, position: options?.position }),
    };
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

  private async workFor(
    context: Context,
    { id, workItem: wanted }: FlowDefinition,
    key: string | undefined,
  ): Promise<Work | undefined> {
    if (key === undefined) {
      if (wanted?.required)
        throw new Refusal('invalid', `The flow ${id} needs a \`workItem\`${wanted.kind ? `, a ${wanted.kind}` : ''}.`);
      return undefined;
    }
    const item = await this.workItems.get(context, key, 'workItem');
    if (!wanted?.kind || wanted.kind === item.kind) return item;
    throw new Refusal(
      'refused',
      `The flow ${id} works on a ${wanted.kind}, and ${item.key} is a ${item.kind}. Name another \`workItem\`, or use a flow whose work item has the kind ${item.kind}; save one if there is none.`,
    );
  }

  /** Reads the item again, since starting the run may have moved it. */
  private async withContent(context: Context, { key }: Work): Promise<Work & { markdown: string }> {
    const item = await this.workItems.get(context, key, 'workItem');
    return { ...item, markdown: await this.workItems.describe(context, item) };
  }
}

/** Returns what the previous run of the same flow on the same work said, if it failed. */
async function lastFailure(context: Context, flowId: string, item?: Work): Promise<string[]> {
  const previous = await lastFinishedRun(context, flowId, item && keysOf(item));
  return previous?.status === 'failed' ? [`The last run that failed said:\n\n${quoted(previous.message ?? '')}`] : [];
}
