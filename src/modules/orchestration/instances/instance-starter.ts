import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { In, IsNull, Not } from 'typeorm';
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
import type { Machine } from '../machines/machines.dto.js';
import { MachinesService } from '../machines/machines.service.js';
import { Engine } from './engine.js';
import { ENDED, toInstance } from './instance-lookup.js';
import { InstanceEntity, type InstanceDraft } from './instance.entity.js';
import type { Instance, StartedInstances, StartInstancesInput } from './instances.dto.js';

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
        mergesAs: null,
        startedBy: context.actor.userId,
      };
      instances.push(toInstance(await this.engine.enter(context, machine, fresh, { event: 'started' })));
    }
    return { instances, remaining: subjects.length - instances.length || undefined };
  }

  /** Returns one entry for each instance to start, which is undefined for one that has no subject. */
  private async subjectsFor(
    context: Context,
    machine: Machine,
    named: string | undefined,
  ): Promise<(Work | undefined)[]> {
    const subject = named === undefined ? undefined : await this.subjectNamed(context, machine, named);
    if (!subject && machine.mode === 'single') return [undefined];
    const existing = await context.db.table(InstanceEntity).find({
      select: { id: true, subject: true, status: true },
      where: {
        workspaceId: context.actor.workspace.id,
        orchestration: machine.id,
        subject: subject ? In(keysOf(subject)) : Not(IsNull()),
      },
    });
    if (!subject) {
      const served = new Set(existing.map((instance) => instance.subject));
      const isType = (await this.types.find(context, machine.subjectType!))?.category === 'work';
      const items = await this.workItems.ofKind(context, machine.subjectType!, isType);
      return items.filter((item) => !keysOf(item).some((key) => served.has(key)));
    }
    const live = existing.find((instance) => !ENDED.includes(instance.status));
    if (live)
      throw new Refusal(
        'conflict',
        `${subject.key} already has the instance ${live.id}, which is ${live.status}. Let it end, or cancel it.`,
      );
    return [subject];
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
