import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { Refusal, secondsFromNow, type Context } from '../../../core/index.js';
import { BranchesService, keysOf, lockKnowledge, MAIN, Views, WorkItems } from '../../knowledge-base/index.js';
import type { Work } from '../../knowledge-base/index.js';
import { flowProblems } from '../flows/flow-rules.js';
import type { FlowDefinition, StoredFlow } from '../flows/flows.dto.js';
import { FLOWS, FlowsService } from '../flows/flows.service.js';
import { announce } from '../orchestration.events.js';
import { storedActor } from '../stored-actor.js';
import { quoted, writeBrief, type MachinePosition } from './brief.js';
import { RunEntity } from './run.entity.js';
import { DEFAULT_LEASE_SECONDS, type Briefing, type StartRunInput } from './runs.dto.js';
import { lastFinishedRun } from './runs.repository.js';
import { RunsService } from './runs.service.js';

/** What an instance adds to the run that it starts. */
export interface InstanceOptions {
  instance: string;
  leaseSeconds: number;
  position: MachinePosition;
  notes: string[];
}

interface HeldRun {
  run: RunEntity;
  /** What the brief says of the hold on its work item. */
  hold?: string;
}

/** Opens a run, and writes its brief. */
@Injectable()
export class RunStarter {
  constructor(
    private readonly runs: RunsService,
    private readonly flows: FlowsService,
    private readonly workItems: WorkItems,
    private readonly branches: BranchesService,
    private readonly views: Views,
  ) {}

  /** Any refusal comes before the first write, so that an orchestration may catch it and go on to other work. */
  async start(context: Context, input: StartRunInput, options?: InstanceOptions): Promise<Briefing> {
    await lockKnowledge(context);
    const [flow, catalog] = [await FLOWS.get(context, input.id), await this.flows.catalog(context)];
    const problems = flowProblems(flow, catalog);
    if (problems.length > 0) throw new Refusal('refused', `The flow ${flow.id} is not ready. ${problems.join(' ')}`);
    const item = await this.workFor(context, flow, input.workItem);
    const { run, hold } =
      (item && (await this.repeat(context, flow, item, input))) ??
      (await this.open(context, flow, item, input, options));

    const { id, branch, expiresAt } = run;
    const gitBranch = branch === MAIN ? null : (await this.branches.get(context, branch)).gitBranch;
    const work = item && { ...(await this.withContent(context, item)), hold };
    const notes = options?.notes ?? (await lastFailure(context, flow.id, item));
    const prompt = writeBrief({ run, catalog, work, gitBranch, notes, position: options?.position });
    return { run: id, branch, expiresAt, prompt };
  }

  /** Whoever holds an item has one run on it, so asking again, as after a lost reply, gives that run. */
  private async repeat(
    context: Context,
    flow: StoredFlow,
    item: Work,
    { claim, branch }: StartRunInput,
  ): Promise<HeldRun | undefined> {
    if (!claim) return undefined;
    const where = { workspaceId: context.actor.workspace.id, workItem: In(keysOf(item)), status: 'running' as const };
    const run = await context.db.table(RunEntity).findOneBy(where);
    if (!run) return undefined;
    const { id, leaseSeconds } = run;
    const hold = await this.workItems.hold(context, item, { run: id, leaseSeconds, claim, isRepeat: true });
    if (!hold) return undefined;
    const isElsewhere = branch !== undefined && (await this.views.read(context, branch)).branch !== run.branch;
    if (run.flow.id === flow.id && !isElsewhere) return { run: await this.runs.renew(context, id), hold };
    throw new Refusal(
      'conflict',
      `${item.key} already has the run ${id}, of the flow ${run.flow.id}, which writes to ${run.branch}. Finish it first.`,
    );
  }

  private async open(
    context: Context,
    flow: StoredFlow,
    item: Work | undefined,
    input: StartRunInput,
    options?: InstanceOptions,
  ): Promise<HeldRun> {
    const asked = await this.views.write(
      context,
      input.branch ?? (item && (await this.branches.openFor(context, item.key))),
    );
    const [id, leaseSeconds] = [randomUUID(), options?.leaseSeconds ?? DEFAULT_LEASE_SECONDS];
    const hold = item && (await this.workItems.hold(context, item, { run: id, leaseSeconds, claim: input.claim }));

    context.partOf(id);
    const branch = await this.branches.forRun(context, { flow, branch: asked.branch, workItem: item?.key ?? null });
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
    return { run, hold };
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
