import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { Refusal } from '../../core/index.js';
import { objectionToAddress } from './address-guard.js';
import { MAX_REQUEST_BYTES, toRefusal } from './failure.js';
import { sendProblem } from './problem.filter.js';

const MAX_PATH_PARAMETER_LENGTH = 4000;

/** The HTTP server that all three transports share. */
export function createHttpAdapter(publicUrl: string | undefined): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_REQUEST_BYTES,
    routerOptions: { maxParamLength: MAX_PATH_PARAMETER_LENGTH },
    frameworkErrors: (error: Error, _request: unknown, reply: FastifyReply) =>
      void sendProblem(reply, toRefusal(error)),
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  // Nest sets its own handler too late for errors that come before a controller, such as a body that is too large.
  fastify.setErrorHandler((error, _request, reply) => sendProblem(reply, toRefusal(error)));
  fastify.addHook('onRequest', (request, reply, next) => {
    // Probes come by whatever name the platform knows the process under, and learn nothing.
    const objection = request.url.startsWith('/health/') ? undefined : objectionToAddress(request.headers, publicUrl);
    if (objection) sendProblem(reply, objection);
    else next();
  });
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, async (_request: unknown, body: Buffer) =>
    parseBody(body),
  );
  return adapter;
}

/** Fastify's own parser refuses the empty body that many clients send with DELETE, and does not say where JSON breaks. */
function parseBody(body: Buffer): unknown {
  try {
    return body.length === 0 ? undefined : JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(body));
  } catch (error) {
    throw new Refusal('invalid', `The body is not valid JSON: ${(error as Error).message}.`);
  }
}
