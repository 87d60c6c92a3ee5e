import DataLoader from 'dataloader';
import type { GraphQLResolveInfo } from 'graphql';
import { count, Refusal, writes } from '../../core/index.js';
import type {
  Authenticator,
  EventFeed,
  Executor,
  Operation,
  Principal,
  RawInput,
  Relation,
  Watch,
} from '../../core/index.js';
import { toRefusal } from '../http/failure.js';
import { MAX_NESTED_OBJECTS, requireCostWithinLimit } from './limits.js';
import { openWatch } from './watch-stream.js';

export interface CallServices {
  executor: Executor;
  authenticator: Authenticator;
  feed: EventFeed;
}

/** What nested fields inherit from the root field above them. */
interface Scope {
  workspace: unknown;
  loaders: Map<Relation, DataLoader<object, unknown>>;
}

/** One GraphQL query, mutation or subscription in progress. */
export class GraphqlCall {
  private readonly scopes = new Map<string | number, Scope>();
  private nestedObjects = 0;
  private writesSoFar = 0;

  constructor(
    private readonly services: CallServices,
    private principal: Promise<Principal>,
    private readonly idempotencyKey?: string,
  ) {}

  async execute(operation: Operation, input: RawInput, info: GraphQLResolveInfo): Promise<object> {
    const principal = await this.principal;
    this.openScope(input, info);
    const idempotencyKey = writes(operation) ? this.nextIdempotencyKey() : undefined;
    return this.services.executor.execute(operation, { principal, input, idempotencyKey }).catch(rethrowAsRefusal);
  }

  async load(relation: Relation, parent: object, info: GraphQLResolveInfo): Promise<unknown> {
    this.countObjects(1);
    const loaded = await this.loaderFor(relation, info).load(parent);
    if (Array.isArray(loaded)) this.countObjects(loaded.length);
    return loaded;
  }

  async subscribe(watch: Watch, input: RawInput, info: GraphQLResolveInfo): Promise<AsyncIterable<object>> {
    const principal = await this.principal;
    this.openScope(input, info);
    const onDelivery = (current: Principal): void => {
      this.principal = Promise.resolve(current);
      this.nestedObjects = 0;
    };
    return openWatch(this.services, watch, { principal, input }, onDelivery);
  }

  private openScope({ workspace }: RawInput, info: GraphQLResolveInfo): void {
    // The whole operation's cost is checked before its first field runs. If it is refused, no scope opens, so every field is.
    if (this.scopes.size === 0) requireCostWithinLimit(info);
    this.scopes.set(info.path.key, { workspace, loaders: new Map() });
  }

  private loaderFor(relation: Relation, info: GraphQLResolveInfo): DataLoader<object, unknown> {
    let root = info.path;
    while (root.prev) root = root.prev;
    const { workspace, loaders } = this.scopes.get(root.key) as Scope;
    const loadBatch = async (parents: readonly object[]): Promise<unknown[]> => {
      const call = { principal: await this.principal, input: { workspace } };
      return this.services.executor
        .consult(relation, call, (service, context) => relation.load(service, context, parents))
        .catch(rethrowAsRefusal);
    };
    // Nothing is cached, because a subscription must not be served what an earlier event saw.
    const loader = loaders.get(relation) ?? new DataLoader(loadBatch, { cache: false });
    loaders.set(relation, loader);
    return loader;
  }

  private countObjects(objects: number): void {
    this.nestedObjects += objects;
    if (this.nestedObjects <= MAX_NESTED_OBJECTS) return;
    throw new Refusal(
      'too_large',
      `A reply may nest ${count(MAX_NESTED_OBJECTS, 'object')}. Ask for fewer, or split the query.`,
    );
  }

  /** Mutations of one request run in order, so their position tells them apart under the one header. */
  private nextIdempotencyKey(): string | undefined {
    const position = this.writesSoFar++;
    return this.idempotencyKey && position > 0 ? `${this.idempotencyKey}#${position}` : this.idempotencyKey;
  }
}

function rethrowAsRefusal(error: unknown): never {
  throw toRefusal(error);
}
