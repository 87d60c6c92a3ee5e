import type { DynamicModule } from '@nestjs/common';
import { GraphQLModule } from '@nestjs/graphql';
import { MercuriusDriver, type MercuriusDriverConfig } from '@nestjs/mercurius';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Authenticator, EventFeed, Executor, type ModuleApi, type Principal } from '../../core/index.js';
import { callerGone } from '../http/caller-gone.js';
import { idempotencyKeyOf } from '../http/idempotency-key.js';
import { formatErrors, sendErrors } from './errors.js';
import { GraphqlCall, type CallServices } from './graphql-call.js';
import { HOOKS } from './hooks.js';
import { buildSchema } from './schema.js';

/** A request is admitted before it is parsed. A socket outlives that, so each operation on it is admitted in turn. */
type Credentials = { principal: Principal; idempotencyKey?: string } | { authorization?: string };

type Caller = Credentials & { gone: AbortSignal };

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

  function openCall(caller: Caller): GraphqlCall {
    const own = { ...services, executor: services.executor.until(caller.gone) };
    return 'principal' in caller
      ? new GraphqlCall(own, Promise.resolve(caller.principal), caller.idempotencyKey)
      : new GraphqlCall(own, authenticator.admit(caller.authorization));
  }

  function callOf(context: object): GraphqlCall {
    const call = calls.get(context) ?? openCall(context as Caller);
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
    context: async (request: FastifyRequest, reply: FastifyReply): Promise<Caller> => ({
      gone: callerGone(reply).signal,
      principal: await authenticator.admit(request.headers.authorization),
      idempotencyKey: idempotencyKeyOf(request),
    }),
    subscription: {
      fullWsTransport: true,
      context(socket): Pick<Caller, 'gone'> {
        const closed = new AbortController();
        socket.once('close', () => closed.abort());
        return { gone: closed.signal };
      },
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
