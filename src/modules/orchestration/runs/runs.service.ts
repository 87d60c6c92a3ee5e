import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Extends, quote, Refusal, type Context } from '../../../core/index.js';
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
  type Supervision,
} from '../../knowledge-base/index.js';
import type { Work } from '../../knowledge-base/index.js';
import { announce } from '../orchestration.events.js';
import { flowProblems } from '../flows/flow-rules.js';
import type { FlowDefinition } from '../flows/flows.dto.js';
import { FLOWS, FlowsService } from '../flows/flows.service.js';
import type { Instance } from '../instances/instances.dto.js';
import { quoted, writeBrief, type Placing } from './brief.js';
import { RunReader } from './run-reader.js';
import { insertRun, renewRun, type RunRow } from './run-rows.js';
import { DEFAULT_LEASE_SECONDS } from './runs.dto.js';
import type { Briefing, ProgressInput, Run, RunStatus, StartRunInput } from './runs.dto.js';
import { supervise } from './supervision.js';

/** What an instance adds to the run that it starts. */
export interface Sponsor {
  instance: string;
  leaseSeconds: number;
  placing: Placing;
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
  async start(context: Context, input: StartRunInput, sponsor?: Sponsor): Promise<Briefing> {
    await lockKnowledge(context);
    const [flow, catalog] = [await FLOWS.get(context, input.id), await this.flows.catalog(context)];
    const problems = flowProblems(flow, catalog);
    if (problems.length > 0) throw new Refusal('refused', `The flow ${flow.id} is not ready. ${problems.join(' ')}`);
    const item = await this.workFor(context, flow, input.workItem);
    const { branch } = await this.views.write(
      context,
      input.branch ?? (item && (await this.branches.openFor(context, item.key))),
    );
    const [id, leaseSeconds] = [randomUUID(), sponsor?.leaseSeconds ?? DEFAULT_LEASE_SECONDS];
    const hold = item && (await this.workItems.hold(context, item, { run: id, leaseSeconds, claim: input.claim }));

    context.partOf(id);
    const place = { branch, workItem: item?.key ?? null, instance: sponsor?.instance ?? null };
    const run = await insertRun(context, { id, flow, leaseSeconds, ...place });
    await this.workItems.log(context, run.workItem, `Started the run ${id} of the flow ${flow.id}.`);
    if (item && flow.workItem?.onStart) await this.workItems.move(context, item.key, flow.workItem.onStart, run.id);
    announce(context, 'run.started', { run: run.id, flow: flow.id, workItem: run.workItem, instance: run.instance });
    const gitBranch = branch === MAIN ? null : (await this.branches.get(context, branch)).gitBranch;
    const work = item && { ...(await this.withContent(context, item)), hold };
    const notes = sponsor?.notes ?? (await lastFailureBefore(context, run, item));
    return {
      run: run.id,
      branch,
      expiresAt: run.expiresAt,
      prompt: writeBrief({ run, catalog, work, gitBranch, notes, placing: sponsor?.placing }),
    };
  }

  /** Renews a run's lease, and with it the hold on its work item. */
  async renew(context: Context, id: string, argument = 'id'): Promise<RunRow> {
    const run = await renewRun(context, id, argument);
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
    await context.db.rows('INSERT INTO run_stages (run_id, stage, message) VALUES ($1, $2, $3)', [
      id,
      reported,
      message,
    ]);
    announce(context, 'run.progressed', { run: id, flow: flow.id, stage: reported, message });
    return this.reader.get(context, id);
  }

  /** Ends a run, and does what its flow asks then. Telling its instance is the caller's job. */
  async close(context: Context, run: RunRow, { outcome, message, commit }: Ending, instance?: Instance): Promise<void> {
    const { id, flow, branch, workItem, holder } = run;
    context.partOf(id);
    await context.db.rows('UPDATE runs SET status = $2, message = $3, commit = $4, finished_at = now() WHERE id = $1', [
      id,
      outcome,
      message,
      commit,
    ]);
    if (commit && branch !== MAIN && (await this.branches.get(context, branch)).status === 'open') {
      await this.branches.recordCommit(context, { id: branch, commit, message });
    }
    await this.leaveWork(context, run, { outcome, message, commit });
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

  /** Takes their runs away from instances that are being stopped. Nobody has failed, so nobody is told. */
  async withdraw(context: Context, instanceIds: readonly string[], message: string): Promise<void> {
    const runs = await context.db.rows<RunRow>(
      `UPDATE runs SET status = 'error', message = $2, finished_at = now() WHERE instance = ANY($1) AND status = 'running' RETURNING *`,
      [instanceIds, message],
    );
    for (const run of runs) await this.leaveWork(context, run, { outcome: 'error', message });
  }

  private async leaveWork(context: Context, { id, flow, workItem }: RunRow, ending: Ending): Promise<void> {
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

  /** Read again, since starting the run may have moved it. */
  private async withContent(context: Context, { key }: Work): Promise<Work & { markdown: string }> {
    const item = await this.workItems.get(context, key, 'workItem');
    return { ...item, markdown: await this.workItems.describe(context, item) };
  }
}

/** What the previous run of the same flow on the same work said, if it failed. */
async function lastFailureBefore({ db, actor }: Context, { id, flow }: RunRow, item?: Work): Promise<string[]> {
  const previous = await db.first<Pick<Run, 'status' | 'message'>>(
    `SELECT status, message FROM runs WHERE workspace_id = $1 AND id <> $2 AND flow ->> 'id' = $3
       AND coalesce(work_item, '') = ANY($4) AND status IN ('ok', 'failed') ORDER BY seq DESC LIMIT 1`,
    [actor.workspace.id, id, flow.id, item ? keysOf(item) : ['']],
  );
  return previous?.status === 'failed' ? [`The last run that failed said:\n\n${quoted(previous.message ?? '')}`] : [];
}
