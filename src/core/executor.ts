import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import type { Actor, Principal } from './actor.js';
import type { Context, Db, EventDraft } from './context.js';
import { writes, type Declaration, type Operation } from './declarations.js';
import { decode, type RawInput } from './fields/decode.js';
import { Optional } from './fields/field.js';
import { line } from './fields/value-types.js';
import { enterWorkspace, objectionTo } from './permission.js';
import { ChangeRecorder, Outbox, ReplyStore, Transactions, type Attempt, type Change } from './ports.js';
import { Refusal } from './refusal.js';

/** The argument that every operation takes beside its own. */
export class WorkspaceInput {
  @Optional(line(100), "Slug of the workspace; by default the key's own") workspace?: string;
}

class RetryInput {
  @Optional(line(255)) 'Idempotency-Key'?: string;
}

export interface Call {
  principal: Principal;
  input: RawInput;
  idempotencyKey?: string;
}

/** The one path that every call takes: permission, validation, transaction, idempotency, history and events. */
@Injectable()
export class Executor {
  constructor(
    private readonly modules: ModuleRef,
    private readonly transactions: Transactions,
    private readonly recorder: ChangeRecorder,
    private readonly outbox: Outbox,
    private readonly replies: ReplyStore,
  ) {}

  async execute<Input extends object, Output extends object>(
    operation: Operation<Input, Output>,
    call: Call,
  ): Promise<Output> {
    const { workspace, ...raw } = call.input;
    const actor = this.authorize(operation, { ...call, input: { workspace } }, writes(operation));
    const input = decode(operation.input, raw);
    const run = (context: Context): Promise<Output> => operation.run(this.serviceOf(operation), context, input);
    if (!writes(operation)) return this.read(actor, run);

    const idempotencyKey = decode(RetryInput, { 'Idempotency-Key': call.idempotencyKey })['Idempotency-Key'];
    if (idempotencyKey === undefined) return this.write(actor, operation.name, run);
    const request = [operation.name, actor.workspace.id, input];
    const attempt: Attempt = { callerId: actor.key.id, idempotencyKey, request };
    return this.write(actor, operation.name, async (context) => {
      const earlier = await this.replies.reserve(context.db, attempt);
      if (earlier) return earlier.reply as Output;
      const output = await run(context);
      await this.replies.keep(context.db, attempt, operation.replay?.(output) ?? output);
      return output;
    });
  }

  /** A short read of its own under a declaration's permission, for nested fields and subscriptions. */
  async consult<Service, T>(
    declaration: Declaration<Service>,
    call: Call,
    work: (service: Service, context: Context) => Promise<T>,
  ): Promise<T> {
    const actor = this.authorize(declaration, call, false);
    return this.read(actor, (context) => work(this.serviceOf(declaration), context));
  }

  private authorize({ permission }: Declaration, { principal, input }: Call, isWrite: boolean): Actor {
    const actor = enterWorkspace(principal, decode(WorkspaceInput, { workspace: input.workspace }).workspace);
    const objection = objectionTo(actor, permission, isWrite);
    if (objection) throw new Refusal('forbidden', objection);
    return actor;
  }

  private serviceOf<Service>({ service }: Declaration<Service>): Service {
    return this.modules.get(service, { strict: false });
  }

  private read<T>(actor: Actor, work: (context: Context) => Promise<T>): Promise<T> {
    return this.transactions.read((db) => work({ db, actor, emit: refuseToWrite, unrecorded: refuseToWrite }));
  }

  private async write<T>(actor: Actor, operationName: string, work: (context: Context) => Promise<T>): Promise<T> {
    const change: Change = { id: randomUUID(), operation: operationName, actor };
    const { result, events } = await this.transactions.write(async (db) => {
      const emitted: EventDraft[] = [];
      await this.recorder.attribute(db, change);
      const output = await work({
        db,
        actor,
        emit: (event) => void emitted.push(event),
        unrecorded: (derived) => this.outsideHistory(db, change, derived),
      });
      await this.recorder.conclude(db, change);
      if (emitted.length > 0) await this.outbox.append(db, change, emitted);
      return { result: output, events: emitted };
    });
    if (events.length > 0) this.outbox.wake();
    return result;
  }

  private async outsideHistory<T>(db: Db, change: Change, work: () => Promise<T>): Promise<T> {
    await this.recorder.attribute(db, null);
    const result = await work();
    await this.recorder.attribute(db, change);
    return result;
  }
}

function refuseToWrite(): never {
  throw new Error('A read tried to write');
}
