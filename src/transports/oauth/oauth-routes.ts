import type { INestApplication } from '@nestjs/common';
import type { FastifyInstance, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import { ConsentService, OAuthClients, OAuthError, TokensService, type Form } from '../../modules/identity/index.js';
import { Settings } from '../../platform/index.js';
import { HTTP_STATUS, toRefusal } from '../http/failure.js';
import { issuerFor, RESOURCE_METADATA, resourceMetadata, SERVER_METADATA, serverMetadata } from './metadata.js';

const SMALL = { bodyLimit: 64 * 1024 };

/** This is a plugin and not a controller, so that forms and OAuth's own errors stay within these routes. */
export function oauthRoutes(app: INestApplication): FastifyPluginAsync {
  const [clients, consents, tokens] = [app.get(OAuthClients), app.get(ConsentService), app.get(TokensService)];
  const issuerOf = (request: FastifyRequest): string => issuerFor(request, app.get(Settings).publicUrl);

  return async (fastify: FastifyInstance) => {
    fastify.addContentTypeParser(
      'application/x-www-form-urlencoded',
      { parseAs: 'string' },
      async (_request: unknown, body: string) => new URLSearchParams(body),
    );
    fastify.setErrorHandler(sendOAuthError);
    fastify.addHook('onRequest', async (_request, reply) => void reply.header('cache-control', 'no-store'));

    // Clients differ on whether the resource's path follows.
    for (const suffix of ['', '/mcp']) {
      fastify.get(RESOURCE_METADATA + suffix, (request) => resourceMetadata(issuerOf(request)));
      fastify.get(SERVER_METADATA + suffix, (request) => serverMetadata(issuerOf(request)));
    }
    fastify.post('/oauth/register', SMALL, async ({ body, ip }, reply) =>
      reply.status(201).send(await clients.register(body, ip)),
    );
    fastify.get('/oauth/authorize', async (request, reply) =>
      reply.redirect(await consents.begin(request.query, issuerOf(request), request.ip)),
    );
    fastify.post('/oauth/token', SMALL, (request) =>
      tokens.exchange(formOf(request), request.headers.authorization, issuerOf(request)),
    );
    fastify.post('/oauth/revoke', SMALL, (request) => tokens.revoke(formOf(request)).then(() => ({})));
  };
}

function formOf({ body }: FastifyRequest): Form {
  if (body instanceof URLSearchParams) return Object.fromEntries(body);
  throw new OAuthError('invalid_request', 'Send the body as application/x-www-form-urlencoded.');
}

/** A person's browser gets a sentence, and a client gets JSON. */
function sendOAuthError(failure: unknown, { method }: FastifyRequest, reply: FastifyReply): FastifyReply {
  const { error, message, status } = failure instanceof OAuthError ? failure : fromRefusal(failure);
  if (status === 401) reply.header('www-authenticate', 'Basic realm="throughline"');
  reply.status(status).header('x-content-type-options', 'nosniff');
  if (method === 'GET')
    return reply.type('text/plain; charset=utf-8').send(`This assistant cannot be connected. ${message}`);
  return reply.send({ error, error_description: message });
}

function fromRefusal(failure: unknown): OAuthError {
  const { code, message } = toRefusal(failure);
  const status = HTTP_STATUS[code];
  if (code === 'too_large')
    return new OAuthError('invalid_request', `The body may be ${SMALL.bodyLimit / 1024} KB at most.`, status);
  const error = code === 'internal' ? 'server_error' : status >= 429 ? 'temporarily_unavailable' : 'invalid_request';
  return new OAuthError(error, message, status);
}
