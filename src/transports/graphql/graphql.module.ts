import type { DynamicModule } from '@nestjs/common';
import { GraphQLModule } from '@nestjs/graphql';
import { MercuriusDriver, type MercuriusDriverConfig } from '@nestjs/mercurius';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Authenticator, EventFeed, Executor, type ModuleApi, type Principal } from '../../core/index.js';
import { IdentityModule } from '../../modules/identity/index.js';
import { Settings } from '../../platform/index.js';
import { callerGone } from '../http/caller-gone.js';
import { idempotencyKeyOf } from '../http/idempotency-key.js';
import { withInstance } from '../http/instance.js';
import { SessionCookie, WORKSPACE_HEADER } from '../http/session-cookie.js';
import { authenticate, type Credentials } from './authentication.js';
import { formatErrors, sendErrors } from './errors.js';
import { GraphqlCall, type CallServices } from './graphql-call.js';
import { HOOKS } from './hooks.js';
import { buildSchema } from './schema.js';

/** A request is authenticated before it is parsed. A socket lasts longer, so each operation on it is authenticated again. */
type Caller = ({ principal: Principal; idempotencyKey?: string } | Credentials) & { gone: AbortSignal };

export function graphqlModule(apis: readonly ModuleApi[]): DynamicModule {
  return GraphQLModule.forRootAsync<MercuriusDriverConfig>({
    driver: MercuriusDriver,
    imports: [IdentityModule],
    inject: [Executor, Authenticator, EventFeed, Settings],
    useFactory: (executor: Executor, authenticator: Authenticator, feed: EventFeed, { publicUrl }: Settings) =>
      driverOptions(apis, { executor, authenticator, feed }, new SessionCookie(publicUrl)),
  });
}

function driverOptions(
  apis: readonly ModuleApi[],
  services: CallServices,
  cookie: SessionCookie,
): MercuriusDriverConfig {
  const identify = async (credentials: Credentials): Promise<Principal> =>
    withInstance(await authenticate(services.authenticator, cookie, credentials), credentials.headers);
  const calls = new WeakMap<object, GraphqlCall>();

  function openCall(caller: Caller): GraphqlCall {
    const own = { ...services, executor: services.executor.until(caller.gone) };
    return 'principal' in caller
      ? new GraphqlCall(own, Promise.resolve(caller.principal), caller.idempotencyKey)
      : new GraphqlCall(own, identify(caller));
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
    // Mercurius's own handler would authenticate the caller a second time.
    errorHandler: false,
    additionalRouteOptions: { errorHandler: sendErrors },
    context: async (request: FastifyRequest, reply: FastifyReply): Promise<Caller> => ({
      gone: callerGone(reply).signal,
      principal: await identify({
        authorization: request.headers.authorization,
        headers: request.headers,
        workspace: request.headers[WORKSPACE_HEADER],
      }),
      idempotencyKey: idempotencyKeyOf(request),
    }),
    subscription: {
      fullWsTransport: true,
      context(socket, { headers }): Pick<Caller, 'gone'> & Credentials {
        const closed = new AbortController();
        socket.once('close', () => closed.abort());
        return { gone: closed.signal, headers };
      },
      async onConnect({ payload }): Promise<Omit<Credentials, 'headers'>> {
        const { authorization, Authorization, workspace } = payload?.headers ?? payload ?? {};
        const key = authorization ?? Authorization;
        // Mercurius does not show the request here, so a session is first checked with its first operation.
        if (key === undefined && workspace !== undefined) return { workspace };
        await services.authenticator.authenticate(String(key));
        return { authorization: String(key) };
      },
    },
    hooks: HOOKS,
  };
}
