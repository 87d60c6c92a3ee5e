import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { requestId } from '../../platform/index.js';

const HEADER = 'x-request-id';
const PLAIN_ID = /^[\w.:-]{1,100}$/;

/** Gives each request an id, which is a proxy's if it sent one, and logs how it ended. */
export function logRequests(fastify: FastifyInstance): void {
  const logger = new Logger('Request');
  fastify.addHook('onRequest', (request, reply, next) => {
    const sent = request.headers[HEADER];
    request.id = typeof sent === 'string' && PLAIN_ID.test(sent) ? sent : randomUUID();
    reply.header(HEADER, request.id);
    next();
  });
  // An earlier hook would not do, because reading the body loses the async context.
  fastify.addHook('preValidation', (request, _reply, next) => requestId.run(request.id, next));
  fastify.addHook('onResponse', ({ id, method, routeOptions }, { statusCode: status, elapsedTime }, next) => {
    // This logs the route's pattern and never the URL, which can hold a search or an OAuth code.
    const fields = {
      msg: 'Answered',
      requestId: id,
      method,
      route: routeOptions.url,
      status,
      ms: Math.round(elapsedTime),
    };
    logger[routeOptions.url?.startsWith('/health/') ? 'debug' : 'log'](fields);
    next();
  });
}
