import { Injectable } from '@nestjs/common';
import {
  cutPage,
  manyForEach,
  pageSize,
  Refusal,
  requirePersonIfReserved,
  resumeAfter,
  type Context,
} from '../../../core/index.js';
import { lockKnowledge, requireSlug, WorkItems } from '../../knowledge-base/index.js';
import { MACHINES, type Machine } from '../machines/machine-rules.js';
import { RunsService } from '../runs/runs.service.js';
import { Engine } from './engine.js';
import { findInstance, INSTANCE_COLUMNS, STEP_COLUMNS, toInstance, type InstanceRow } from './instance-rows.js';
import type {
  Instance,
  InstanceDetail,
  InstancePage,
  InstanceStatus,
  ListInstancesInput,
  SignalInput,
  Step,
} from './instances.dto.js';

/** What people do to instances: watch them and steer them. */
@Injectable()
export class InstancesService {
  constructor(
    private readonly engine: Engine,
    private readonly runs: RunsService,
    private readonly workItems: WorkItems,
  ) {}

  async list(context: Context, input: ListInstancesInput): Promise<InstancePage> {
    const machine = input.orchestration && (await MACHINES.get(context, input.orchestration, 'orchestration'));
    const found = await context.db.rows<Instance & { seq: number }>(
      `SELECT seq, ${INSTANCE_COLUMNS} FROM instances
       WHERE workspace_id = $1 AND ($2::text IS NULL OR orchestration = $2) AND ($3::text IS NULL OR status = $3) AND seq > $4
         AND ($6::text IS NULL OR state = $6)
       ORDER BY seq LIMIT $5`,
      [
        context.actor.workspace.id,
        machine ? machine.id : null,
        input.status,
        ...resumeAfter(input, [0]),
        pageSize(input) + 1,
        input.state,
      ],
    );
    const { rows, cursor } = cutPage(found, input, (instance) => [instance.seq]);
    const instances = rows.map(({ seq: _seq, ...instance }) => instance);
    return { instances: await this.withCurrentKeys(context, instances), cursor };
  }

  async get(context: Context, id: string): Promise<InstanceDetail> {
    const [instance] = await this.withCurrentKeys(context, [toInstance(await findInstance(context, id))]);
    const [history = []] = await this.historyOf(context, [id]);
    return { ...instance!, history };
  }

  async historyOf({ db }: Context, ids: readonly string[]): Promise<Step[][]> {
    const steps = await db.rows<Step & { instanceId: string }>(
      `SELECT instance_id, ${STEP_COLUMNS} FROM instance_steps WHERE instance_id = ANY($1) ORDER BY seq`,
      [ids],
    );
    return manyForEach(ids, steps, (step) => step.instanceId).map((group) =>
      group.map(({ instanceId: _id, ...step }) => step),
    );
  }

  async signal(context: Context, { id, signal, message }: SignalInput): Promise<Instance> {
    const { machine, instance } = await this.lock(context, id, ['waiting'], 'takes a signal');
    requirePersonIfReserved(context.actor, 'signal an instance');
    if (instance.awaitsWork)
      throw new Refusal('refused', `The instance takes no signal until it has merged. ${instance.reason}`);
    return toInstance(
      await this.engine.follow(context, machine, instance, {
        event: 'signalled',
        signal: requireSlug(signal, 'signal'),
        message,
      }),
    );
  }

  /** Its visits are counted from nothing again, or one that was stuck for looping would stick again at once. */
  async retry(context: Context, id: string): Promise<Instance> {
    const { machine, instance } = await this.lock(context, id, ['stuck'], 'can be retried');
    return toInstance(await this.engine.enter(context, machine, { ...instance, visits: [] }, { event: 'retried' }));
  }

  async cancel(context: Context, id: string): Promise<Instance> {
    const { machine, instance } = await this.lock(
      context,
      id,
      ['ready', 'running', 'waiting', 'stuck'],
      'can be cancelled',
    );
    await this.runs.withdraw(context, [id], 'Its instance was cancelled.');
    return toInstance(
      await this.engine.rest(
        context,
        machine,
        { ...instance, status: 'cancelled', run: null, reason: null },
        { event: 'cancelled' },
      ),
    );
  }

  /** A subject may have been given a new key since its instance last moved. */
  private async withCurrentKeys(context: Context, instances: Instance[]): Promise<Instance[]> {
    const subjects = instances.map(({ subject }) => subject);
    const items = await this.workItems.find(context, subjects);
    return instances.map((instance, index) => ({ ...instance, subject: items[index]?.key ?? instance.subject }));
  }

  private async lock(
    context: Context,
    id: string,
    allowed: InstanceStatus[],
    deed: string,
  ): Promise<{ machine: Machine; instance: InstanceRow }> {
    await lockKnowledge(context);
    const instance = await findInstance(context, id);
    if (allowed.includes(instance.status))
      return { instance, machine: await MACHINES.get(context, instance.orchestration) };
    throw new Refusal(
      'refused',
      `The instance is ${instance.status} in '${instance.state}'. Only one that is ${allowed.join(' or ')} ${deed}.`,
    );
  }
}
