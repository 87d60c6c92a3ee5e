import type { DynamicModule } from '@nestjs/common';
import { GraphQLModule } from '@nestjs/graphql';
import { MercuriusDriver, type MercuriusDriverConfig } from '@nestjs/mercurius';
import type { FastifyRequest } from 'fastify';
import { Authenticator, EventFeed, Executor, type ModuleApi, type Principal } from '../../core/index.js';
import { idempotencyKeyOf } from '../http/idempotency-key.js';
import { formatErrors, sendErrors } from './errors.js';
import { GraphqlCall, type CallServices } from './graphql-call.js';
import { HOOKS } from './hooks.js';
import { buildSchema } from './schema.js';

/** A request is admitted before it is parsed. A socket outlives that, so each operation on it is admitted in turn. */
type Credentials = { principal: Principal; idempotencyKey?: string } | { authorization?: string };

export function graphqlModule(apis: readonly ModuleApi[]): DynamicModule {
  return GraphQLModule.forRootAsync<MercuriusDriverConfig>({
    driver: MercuriusDriver,
    inject: [Executor, Authenticator, EventFeed],
    useFactory: (executor: Executor, authenticator: Authenticator, feed: EventFeed) =>
      driverOptions(apis, { executor, authenticator, feed }),
  });
}

function driverOptions(apis: readonly ModuleApi[], services: CallServices): MercuriusDriverConfig {
  const { authenticator } = services;
  const calls = new WeakMap<object, GraphqlCall>();

  function callOf(context: object): GraphqlCall {
    const credentials = context as Credentials;
    const call =
      calls.get(context) ??
      ('principal' in credentials
        ? new GraphqlCall(services, Promise.resolve(credentials.principal), credentials.idempotencyKey)
        : new GraphqlCall(services, authenticator.admit(credentials.authorization)));
    calls.set(context, call);
    return call;
  }

  return {
    schema: buildSchema(apis, callOf),
    graphiql: false,
    errorFormatter: formatErrors,
    // Mercurius's own handler would admit the caller a second time.
    errorHandler: false,
    additionalRouteOptions: { errorHandler: sendErrors },
    context: async (request: FastifyRequest): Promise<Credentials> => ({
      principal: await authenticator.admit(request.headers.authorization),
      idempotencyKey: idempotencyKeyOf(request),
    }),
    subscription: {
      fullWsTransport: true,
      async onConnect({ payload }): Promise<Credentials> {
        const { authorization, Authorization } = payload?.headers ?? payload ?? {};
        const credentials = { authorization: String(authorization ?? Authorization) };
        await authenticator.admit(credentials.authorization);
        return credentials;
      },
    },
    hooks: HOOKS,
  };
}
