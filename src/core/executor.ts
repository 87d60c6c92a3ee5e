import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import type { Actor, Principal } from './actor.js';
import { ConnectionShares } from './connection-shares.js';
import type { Context } from './context.js';
import type { Db } from './db.js';
import type { EventDraft } from './events.js';
import { writes, type Declaration, type Operation, type Steps } from './declarations.js';
import { decode, type RawInput } from './fields/decode.js';
import { Optional } from './fields/field.js';
import { line } from './fields/value-types.js';
import { LongRuns } from './long-runs.js';
import { enterWorkspace, reasonToRefuse } from './permission.js';
import { Authenticator, ChangeRecorder, Outbox, ReplyStore, Transactions, type Attempt, type Change } from './ports.js';
import { Refusal, type RefusalCode } from './refusal.js';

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
  /** The delegated turn that makes the call. */
  run?: string;
  onProgress?(progress: string): void;
}

type Observer = (operation: string, outcome: RefusalCode | 'ok', seconds: number) => void;
type Work<T> = (context: Context) => Promise<T>;
/** Wraps the work that yields a write's reply, so that a repeated Idempotency-Key gets the first reply instead. */
type Once<Output> = (work: Work<Output>) => Work<Output>;

/** Rolls back a step that did not end its long operation. */
class Unfinished extends Error {}

/** The one path that every call takes: permission, validation, transaction, idempotency, history and events. */
@Injectable()
export class Executor implements OnModuleDestroy {
  private readonly longRuns = new LongRuns();
  private readonly observers: Observer[] = [];
  private readonly callerGone?: AbortSignal;

  constructor(
    private readonly modules: ModuleRef,
    private readonly transactions: Transactions,
    private readonly shares: ConnectionShares,
    private readonly recorder: ChangeRecorder,
    private readonly outbox: Outbox,
    private readonly replies: ReplyStore,
    private readonly authenticator: Authenticator,
  ) {}

  /** Tells the observer of every operation that ends from now on. */
  observe(observer: Observer): void {
    this.observers.push(observer);
  }

  async execute<Input extends object, Output extends object>(
    operation: Operation<Input, Output>,
    call: Call,
  ): Promise<Output> {
    const began = performance.now();
    let outcome: Parameters<Observer>[1] = 'ok';
    try {
      return await this.perform(operation, call);
    } catch (error) {
      outcome = error instanceof Refusal ? error.code : 'internal';
      throw error;
    } finally {
      for (const observer of this.observers) observer(operation.name, outcome, (performance.now() - began) / 1000);
    }
  }

  private async perform<Input extends object, Output extends object>(
    operation: Operation<Input, Output>,
    call: Call,
  ): Promise<Output> {
    const { workspace, ...raw } = call.input;
    const actor = this.authorize(operation, { ...call, input: { workspace } }, writes(operation));
    const input = decode(operation.input, raw);
    const service = this.serviceOf(operation);
    const prepared = 'run' in operation ? await operation.prepare?.(service, input) : undefined;
    const { catchUp } = operation;
    if (catchUp) await this.shares.catchUp(actor, catchUp, () => this.serviceOf({ service: catchUp }).catchUp(actor));
    if ('gather' in operation) {
      return this.shares.longRead(actor, async () => {
        const remainder = await this.read(actor, (context) => operation.gather(service, context, input));
        return remainder();
      });
    }
    if ('run' in operation && !writes(operation)) {
      return this.read(actor, (context) => operation.run(service, context, input, prepared));
    }

    const once = this.onceFor(operation, actor, input, call);
    if ('run' in operation) {
      return this.write(
        actor,
        operation.name,
        once((context) => operation.run(service, context, input, prepared)),
        call.run,
      ).catch(async (error: unknown) => {
        if (error instanceof Refusal && error.announce) await this.write(actor, operation.name, error.announce);
        throw error;
      });
    }
    const report = (progress: string): void => call.onProgress?.(progress);
    return this.longRuns.run(actor.key.id, operation.outlivesCaller ? undefined : this.callerGone, (signal) =>
      operation.runInSteps(service, { ...this.stepsOf(operation, actor, once, signal), report }, input),
    );
  }

  /** This executor for one request: its long operations are told when the signal says that the caller has gone. */
  until(callerGone: AbortSignal): Executor {
    return Object.assign(Object.create(this), { callerGone });
  }

  /** The first of the shutdown hooks, so the database is still there for the steps in progress. */
  onModuleDestroy(): Promise<void> {
    return this.longRuns.stop();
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

  /** A write that the server makes by itself in someone's name, such as ending their lapsed run. Nothing is checked. */
  writeAs<T>(actor: Actor, name: string, work: Work<T>): Promise<T> {
    return this.commit(actor, name, work);
  }

  private authorize({ permission }: Declaration, { principal, input }: Call, isWrite: boolean): Actor {
    const actor = enterWorkspace(principal, decode(WorkspaceInput, { workspace: input.workspace }).workspace);
    const reason = reasonToRefuse(actor, permission, isWrite);
    if (reason) throw new Refusal('forbidden', reason);
    return actor;
  }

  private serviceOf<Service>({ service }: Pick<Declaration<Service>, 'service'>): Service {
    return this.modules.get(service, { strict: false });
  }

  private onceFor<Output extends object>(
    operation: Operation<object, Output>,
    actor: Actor,
    input: object,
    call: Call,
  ): Once<Output> {
    const idempotencyKey = decode(RetryInput, { 'Idempotency-Key': call.idempotencyKey })['Idempotency-Key'];
    if (idempotencyKey === undefined) return (work) => work;
    const request = [operation.name, actor.workspace.id, input];
    const attempt: Attempt = { callerId: actor.key.id, idempotencyKey, request };
    return (work) => async (context) => {
      const earlier = await this.replies.reserve(context.db, attempt);
      if (earlier) return earlier.reply as Output;
      const output = await work(context);
      await this.replies.keep(context.db, attempt, operation.replay?.(output) ?? output);
      return output;
    };
  }

  private stepsOf<Output>(
    declaration: Declaration,
    caller: Actor,
    once: Once<Output>,
    signal: AbortSignal,
  ): Omit<Steps<Output>, 'report'> {
    const write = async <T>(work: Work<T>): Promise<T> => {
      const principal = await this.shares.read(caller, () => this.authenticator.refresh(caller));
      const actor = this.authorize(declaration, { principal, input: { workspace: caller.workspace.id } }, true);
      return this.write(actor, declaration.name, work);
    };
    const tryToFinish: Steps<Output>['tryToFinish'] = (work) => {
      const finish = once(async (context) => {
        const output = await work(context);
        if (output === undefined || signal.aborted) throw new Unfinished();
        return output;
      });
      return write(finish).catch((error) => (error instanceof Unfinished ? undefined : Promise.reject(error)));
    };
    return { signal, write, tryToFinish };
  }

  private read<T>(actor: Actor, work: Work<T>): Promise<T> {
    const readOnly = { actor, emit: refuseToWrite, unrecorded: refuseToWrite, partOf: refuseToWrite };
    return this.shares.read(actor, () => this.transactions.read((db) => work({ db, ...readOnly })));
  }

  private write<T>(actor: Actor, operationName: string, work: Work<T>, run?: string): Promise<T> {
    return this.shares.write(actor, () => this.commit(actor, operationName, work, run));
  }

  private async commit<T>(actor: Actor, operationName: string, work: Work<T>, run?: string): Promise<T> {
    const change: Change = { id: randomUUID(), operation: operationName, actor, run };
    const { result, events } = await this.transactions.write(async (db) => {
      const emitted: EventDraft[] = [];
      await this.recorder.attribute(db, change);
      const output = await work({
        db,
        actor,
        emit: (event) => void emitted.push(event as EventDraft),
        unrecorded: (derived) => this.outsideHistory(db, change, derived),
        partOf: (flowRun) => void (change.flowRun = flowRun),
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
