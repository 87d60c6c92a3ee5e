import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In } from 'typeorm';
import { head, Refusal, type Context } from '../../../core/index.js';
import {
  BranchesService,
  keysOf,
  labelOf,
  lockKnowledge,
  MAIN,
  TypesService,
  Views,
  WorkItems,
  type Work,
} from '../../knowledge-base/index.js';
import { FLOWS } from '../flows/flows.service.js';
import type { Machine } from '../machines/machines.dto.js';
import { MachinesService } from '../machines/machines.service.js';
import { Engine } from './engine.js';
import { liveInstances, toInstance } from './instance-lookup.js';
import { InstanceEntity, type InstanceDraft } from './instance.entity.js';
import type { Instance, StartedInstances, StartInstancesInput, StartPreview } from './instances.dto.js';
import { requireFit, requireOpen } from './subjects.js';

/** Starting holds the knowledge lock, so one call does only so much. */
const MAX_STARTED_AT_ONCE = 500;

/** Chooses the subjects and branches of new instances, and puts each in its first state. */
@Injectable()
export class InstanceStarter {
  constructor(
    private readonly machines: MachinesService,
    private readonly engine: Engine,
    private readonly workItems: WorkItems,
    private readonly types: TypesService,
    private readonly branches: BranchesService,
    private readonly views: Views,
  ) {}

  async start(context: Context, input: StartInstancesInput): Promise<StartedInstances> {
    await lockKnowledge(context);
    const machine = await this.machines.getStartable(context, input.id);
    const chosenBranch = input.branch && (await this.views.write(context, input.branch)).branch;
    const subjects = await this.subjectsFor(context, machine, input.subject);
    const flows = await FLOWS.all(context);
    for (const subject of subjects) requireFit(machine, flows, subject);
    const instances: Instance[] = [];
    for (const subject of subjects.slice(0, MAX_STARTED_AT_ONCE)) {
      const branch = chosenBranch ?? (await this.branchFor(context, machine, subject));
      const fresh: InstanceDraft = {
        id: randomUUID(),
        orchestration: machine.id,
        state: machine.initial,
        subject: subject?.key ?? null,
        branch,
        status: 'ready',
        run: null,
        reason: null,
        visits: [],
        awaits: null,
        isBuilt: false,
        startedBy: context.actor.userId,
      };
      instances.push(toInstance(await this.engine.enter(context, machine, fresh, { event: 'started' })));
    }
    return { instances, remaining: subjects.length - instances.length || undefined };
  }

  async preview(context: Context, id: string): Promise<StartPreview> {
    const machine = await this.machines.getStartable(context, id);
    const unserved = machine.mode === 'each' ? await this.unserved(context, machine) : [];
    const open = unserved.filter(({ finished }) => !finished);
    const subjects = open
      .slice(0, MAX_STARTED_AT_ONCE)
      .map(({ key, kind, title, state, states, finished }) => ({ key, kind, title, state, states, finished }));
    return { subjects, remaining: open.length - subjects.length || undefined, finished: unserved.length - open.length };
  }

  /** Returns one entry for each instance to start, which is undefined for one that has no subject. */
  private async subjectsFor(
    context: Context,
    machine: Machine,
    named: string | undefined,
  ): Promise<(Work | undefined)[]> {
    if (named === undefined) {
      if (machine.mode === 'single') return [undefined];
      return (await this.unserved(context, machine)).filter(({ finished }) => !finished);
    }
    const subject = await this.subjectNamed(context, machine, named);
    const [live] = await liveInstances(context, { orchestration: machine.id, subject: In(keysOf(subject)) });
    if (live)
      throw new Refusal(
        'conflict',
        `${subject.key} already has the instance ${live.id}, which is ${live.status}. Let it end, or cancel it.`,
      );
    requireOpen(subject);
    return [subject];
  }

  /** Returns the work items of the machine's subject type that have never had an instance of it. */
  private async unserved(context: Context, { id, subjectType }: Machine): Promise<Work[]> {
    const existing = await context.db.table(InstanceEntity).find({
      select: { id: true, subject: true },
      where: { workspaceId: context.actor.workspace.id, orchestration: id },
    });
    const served = new Set(existing.map((instance) => instance.subject));
    const isType = (await this.types.find(context, subjectType!))?.category === 'work';
    const items = await this.workItems.ofKind(context, subjectType!, isType);
    return items.filter((item) => !keysOf(item).some((key) => served.has(key)));
  }

  private async subjectNamed(context: Context, { id, subjectType }: Machine, named: string): Promise<Work> {
    const item = await this.workItems.get(context, named, 'subject', subjectType);
    if (!subjectType || item.kind === subjectType) return item;
    throw new Refusal(
      'refused',
      `The orchestration ${id} works on a ${subjectType}, and ${item.key} is a ${item.kind}. Name another \`subject\`, or use an orchestration whose subject type is ${item.kind}; save one if there is none.`,
    );
  }

  private async branchFor(context: Context, machine: Machine, subject: Work | undefined): Promise<string> {
    const open = subject && (await this.branches.openFor(context, subject.key));
    if (open || !machine.states.some((state) => state.mergeBranch)) return open ?? MAIN;
    const name = head(`${machine.name}: ${subject ? labelOf(subject) : 'work'}`, 200);
    return (await this.branches.open(context, { name, workItem: subject?.key })).id;
  }
}
