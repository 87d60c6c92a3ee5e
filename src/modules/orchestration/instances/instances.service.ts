import { Injectable } from '@nestjs/common';
import { Any, In, MoreThan } from 'typeorm';
import {
  cutPage,
  given,
  manyForEach,
  pageSize,
  Refusal,
  requirePersonIfReserved,
  resumeAfter,
  type Context,
} from '../../../core/index.js';
import { keysOf, labelOf, lockKnowledge, requireSlug, slug, WorkItems } from '../../knowledge-base/index.js';
import { MACHINES, REJECTED } from '../machines/machine-rules.js';
import type { Machine } from '../machines/machines.dto.js';
import { RunsService } from '../runs/runs.service.js';
import { Engine } from './engine.js';
import { liveInstances, requireInstance, toInstance } from './instance-lookup.js';
import { InstanceEntity, InstanceStepEntity } from './instance.entity.js';
import type {
  Instance,
  InstanceDetail,
  InstancePage,
  InstanceStatus,
  ListInstancesInput,
  SignalInput,
  Step,
} from './instances.dto.js';

/** Lets people read instances, and signal, retry, send back or cancel them. */
@Injectable()
export class InstancesService {
  constructor(
    private readonly engine: Engine,
    private readonly runs: RunsService,
    private readonly workItems: WorkItems,
  ) {}

  async list(context: Context, input: ListInstancesInput): Promise<InstancePage> {
    const { status, state } = input;
    const orchestration = input.orchestration && (await MACHINES.get(context, input.orchestration, 'orchestration')).id;
    const [after] = resumeAfter<[number]>(input, [0]);
    const found = await context.db.table(InstanceEntity).find({
      where: {
        workspaceId: context.actor.workspace.id,
        seq: MoreThan(after),
        ...given({ orchestration, status, state }),
      },
      order: { seq: 'ASC' },
      take: pageSize(input) + 1,
    });
    const { rows, cursor } = cutPage(found, input, (instance) => [instance.seq]);
    return { instances: await this.withCurrentKeys(context, rows), cursor };
  }

  /** Returns the newest of the actor's own instances that only a signal or a retry moves on, and how many there are. */
  async stalled(context: Context, limit: number): Promise<[Instance[], number]> {
    const own = { workspaceId: context.actor.workspace.id, startedBy: context.actor.userId };
    const where = [
      { ...own, status: 'stuck' as const },
      { ...own, status: 'waiting' as const, awaits: 'signal' as const },
    ];
    const [rows, total] = await context.db
      .table(InstanceEntity)
      .findAndCount({ where, order: { seq: 'DESC' }, take: limit });
    return [await this.withCurrentKeys(context, rows), total];
  }

  async get(context: Context, id: string): Promise<InstanceDetail> {
    const [instance] = await this.withCurrentKeys(context, [await requireInstance(context, id)]);
    const [history = []] = await this.historyOf(context, [id]);
    return { ...instance!, history };
  }

  async historyOf({ db }: Context, ids: readonly string[]): Promise<Step[][]> {
    const steps = await db.table(InstanceStepEntity).find({ where: { instanceId: Any(ids) }, order: { seq: 'ASC' } });
    return manyForEach(ids, steps, (step) => step.instanceId).map((group) =>
      group.map(({ instanceId: _id, seq: _seq, ...step }) => step),
    );
  }

  async signal(context: Context, { id, signal, message }: SignalInput): Promise<Instance> {
    const { machine, instance } = await this.lock(context, id, ['waiting'], 'takes a signal');
    requirePersonIfReserved(context.actor, 'signal an instance');
    if (instance.awaits !== 'signal') {
      const until = instance.awaits === 'merge' ? 'it has merged' : 'its question is answered';
      const toReject = slug(signal) === REJECTED ? ' To reject a card, send the card back.' : '';
      throw new Refusal('refused', `The instance takes no signal until ${until}. ${instance.reason}${toReject}`);
    }
    return toInstance(
      await this.engine.follow(context, machine, instance, {
        event: 'signalled',
        signal: requireSlug(signal, 'signal'),
        message,
      }),
    );
  }

  async retry(context: Context, id: string): Promise<Instance> {
    const { machine, instance } = await this.lock(context, id, ['stuck'], 'can be retried');
    return toInstance(await this.engine.enter(context, machine, afresh(instance), { event: 'retried' }));
  }

  /** Returns the instances of a work item to building. The caller holds the knowledge lock, and has stopped their runs. */
  async sendBack(context: Context, key: string): Promise<void> {
    const item = await this.workItems.get(context, key, 'id');
    for (const instance of await liveInstances(context, { subject: In(keysOf(item)) })) {
      const machine = await MACHINES.get(context, instance.orchestration);
      await this.engine.sendBack(context, machine, afresh(instance), `A person rejected the work on ${labelOf(item)}.`);
    }
  }

  async cancel(context: Context, id: string): Promise<Instance> {
    const { machine, instance } = await this.lock(
      context,
      id,
      ['ready', 'running', 'waiting', 'stuck'],
      'can be cancelled',
    );
    await this.runs.stopForInstances(context, [id], 'Its instance was cancelled.');
    return toInstance(
      await this.engine.save(
        context,
        machine,
        { ...instance, status: 'cancelled', awaits: null, run: null, reason: null },
        { event: 'cancelled' },
      ),
    );
  }

  /** A subject may have been given a new key since its instance last moved. */
  private async withCurrentKeys(context: Context, instances: InstanceEntity[]): Promise<Instance[]> {
    const subjects = instances.map(({ subject }) => subject);
    const items = await this.workItems.find(context, subjects);
    return instances.map((instance, index) => ({
      ...toInstance(instance),
      subject: items[index]?.key ?? instance.subject,
    }));
  }

  private async lock(
    context: Context,
    id: string,
    allowed: InstanceStatus[],
    action: string,
  ): Promise<{ machine: Machine; instance: InstanceEntity }> {
    await lockKnowledge(context);
    const instance = await requireInstance(context, id);
    if (allowed.includes(instance.status))
      return { instance, machine: await MACHINES.get(context, instance.orchestration) };
    throw new Refusal(
      'refused',
      `The instance is ${instance.status} in '${instance.state}'. Only one that is ${allowed.join(' or ')} ${action}.`,
    );
  }
}

/** Visits are counted from nothing again, or an instance that was stuck for looping would stick again at once. */
function afresh(instance: InstanceEntity): InstanceEntity {
  return { ...instance, visits: instance.visits.map(([state]) => [state, 0]) };
}
