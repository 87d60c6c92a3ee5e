import type { Type } from '@nestjs/common';
import type { Actor } from './actor.js';
import type { Context } from './context.js';
import type { EventDeclaration, EventIn } from './events.js';
import type { Shape, ValueType } from './fields/value-types.js';
import type { Permission } from './permission.js';

export type HttpMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface Declaration<Service = unknown> {
  /** camelCase. It is the GraphQL field, and for an operation the OpenAPI id and the name kept in history. */
  name: string;
  summary: string;
  permission: Permission;
  service: Type<Service>;
}

interface Signature<Input extends object, Output extends object, Service> extends Declaration<Service> {
  /** Under /api/v1, with input fields in braces: `PATCH /slices/{id}`. GET reads; every other method writes. */
  route: `${HttpMethod} /${string}`;
  /** REST answers 201. */
  creates?: boolean;
  /** An input field whose own fields REST takes at the top of the body, as PATCH bodies are written. */
  bodyField?: string;
  /** Asked first to commit whatever has fallen due, such as a lapsed lease, so that even a read finds it done. */
  catchUp?: Type<{ catchUp(actor: Actor): Promise<void> }>;
  input: Shape<Input>;
  output: Shape<Output>;
  /** What a repeated Idempotency-Key gets, where the reply holds something that must not be stored. */
  replay?(output: Output): Output;
}

/** Runs in one transaction. */
export interface ShortOperation<
  Input extends object,
  Output extends object,
  Service,
  Prepared = unknown,
> extends Signature<Input, Output, Service> {
  /** Slow work that needs no database, such as asking a model. It is done before the transaction opens. */
  prepare?(service: Service, input: Input): Promise<Prepared>;
  run(service: Service, context: Context, input: Input, prepared: Prepared): Promise<Output>;
  /** Adds to a write's reply, in a read of its own after the commit, so that slow reading holds none of the write's locks. */
  elaborate?(service: Service, input: Input, output: Output): ((context: Context) => Promise<Output>) | undefined;
}

/** A write that takes its time: a series of short transactions, with no connection held in between. */
export interface LongOperation<Input extends object, Output extends object, Service> extends Signature<
  Input,
  Output,
  Service
> {
  route: `POST /${string}`;
  /** The work goes on when the caller leaves, and reports its progress while they stay. */
  outlivesCaller?: boolean;
  runInSteps(service: Service, steps: Steps<Output>, input: Input): Promise<Output>;
}

/** A read with slow work to do on what it found, such as rendering a picture, for which it holds no connection. */
export interface LongRead<Input extends object, Output extends object, Service> extends Signature<
  Input,
  Output,
  Service
> {
  route: `GET /${string}`;
  gather(service: Service, context: Context, input: Input): Promise<Remainder<Output>>;
}

/** What is left to do once the transaction has ended. */
export type Remainder<Output> = () => Promise<Output>;

/** A long operation's only way to the database. The key and the permission are checked again for each step. */
export interface Steps<Output> {
  /** Aborts when the caller has gone or the server is stopping. */
  readonly signal: AbortSignal;
  /** Tells a caller who is listening what was just done. */
  report(progress: string): void;
  write<T>(work: (context: Context) => Promise<T>): Promise<T>;
  /** Runs the work if the client cancels the call, even just after the reply was sent, since it then drops that reply. */
  ifCancelled(work: () => Promise<void>): void;
  /**
   * A step that may yield the reply, which commits with it for a repeated Idempotency-Key. When the work has no reply
   * yet, or `signal` has aborted, the step is rolled back and yields undefined.
   */
  tryToFinish(work: (context: Context) => Promise<Output | undefined>): Promise<Output | undefined>;
}

/** Something a caller can do, declared once for every transport. */
export type Operation<Input extends object = object, Output extends object = object, Service = unknown> =
  | ShortOperation<Input, Output, Service>
  | LongOperation<Input, Output, Service>
  | LongRead<Input, Output, Service>;

/** A nested GraphQL field, loaded for many parents at once. */
export interface Relation<Parent extends object = object, Service = unknown> extends Declaration<Service> {
  on: Shape<Parent>;
  type: ValueType;
  optional?: boolean;
  /** For a field that may be large: the most parents to load at once, so that loading can stop when the reply is full. */
  portion?: number;
  /** One result for each parent, in order, holding only what the actor may see. `asked` names the plain fields that the query reads of them. */
  load(service: Service, context: Context, parents: readonly Parent[], asked: ReadonlySet<string>): Promise<unknown[]>;
}

/** A GraphQL subscription. Its permission and `requireAccess` are checked at the start and again for every event. */
export interface Watch<
  Input extends object = object,
  Output extends object = object,
  Service = unknown,
  Family extends string = string,
> extends Declaration<Service> {
  input: Shape<Input>;
  output: Shape<Output>;
  /** Refuses an actor who may not see what the input names. */
  requireAccess?(service: Service, context: Context, input: Input): Promise<unknown>;
  /** The families of event that it follows; by default all. */
  families?: readonly Family[];
  /** Picks among those of the subscriber's workspace. */
  matches?(event: EventIn<NoInfer<Family>>, input: Input): boolean;
  /** Returns what to deliver, or undefined to pass over an event that the actor may not see. */
  present(service: Service, context: Context, event: EventIn<NoInfer<Family>>): Promise<Output | undefined>;
}

/** All that one module offers to callers. */
export interface ModuleApi {
  title: string;
  operations: readonly Operation[];
  relations?: readonly Relation[];
  watches?: readonly Watch[];
  events?: Record<string, EventDeclaration>;
}

/** All that the modules declare, for a rule that must know what exists. */
export class Declared {
  readonly operations: readonly Operation[];
  readonly events: ReadonlyMap<string, EventDeclaration>;

  constructor(apis: readonly ModuleApi[]) {
    this.operations = apis.flatMap(({ operations }) => operations);
    this.events = new Map(apis.flatMap(({ events = {} }) => Object.entries(events)));
  }
}

export function operation<Input extends object, Output extends object, Service, Prepared>(
  declaration: ShortOperation<Input, Output, Service, Prepared>,
): ShortOperation<Input, Output, Service> {
  return withPermission(declaration);
}

export function longOperation<Input extends object, Output extends object, Service>(
  declaration: LongOperation<Input, Output, Service>,
): LongOperation<Input, Output, Service> {
  return withPermission(declaration);
}

export function longRead<Input extends object, Output extends object, Service>(
  declaration: LongRead<Input, Output, Service>,
): LongRead<Input, Output, Service> {
  return withPermission(declaration);
}

export function relation<Parent extends object, Service>(
  declaration: Relation<Parent, Service>,
): Relation<Parent, Service> {
  return withPermission(declaration);
}

export function watch<Input extends object, Output extends object, Service, Family extends string>(
  declaration: Watch<Input, Output, Service, Family>,
): Watch<Input, Output, Service, Family> {
  return withPermission(declaration);
}

export function writes({ route }: Operation): boolean {
  return !route.startsWith('GET ');
}

// The types already demand a permission; this also stops a build that skipped them from starting.
function withPermission<T extends Declaration>(declaration: T): T {
  if (!declaration.permission) throw new Error(`${declaration.name} declares no permission`);
  return declaration;
}
