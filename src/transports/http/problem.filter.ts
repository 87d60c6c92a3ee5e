import { STATUS_CODES } from 'node:http';
import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Refusal } from '../../core/index.js';
import { HTTP_STATUS, toRefusal } from './failure.js';

export function setRefusalStatus(reply: FastifyReply, { code }: Refusal): FastifyReply {
  if (code === 'unauthenticated' && !reply.hasHeader('www-authenticate'))
    reply.header('www-authenticate', 'Bearer realm="throughline"');
  if (code === 'rate_limited') reply.header('retry-after', '1');
  return reply.status(HTTP_STATUS[code]);
}

/** Sends RFC 9457 problem details. */
export function sendProblem(reply: FastifyReply, refusal: Refusal): FastifyReply {
  const { code, message, details } = refusal;
  const status = HTTP_STATUS[code];
  return setRefusalStatus(reply, refusal)
    .type('application/problem+json')
    .send({ ...details, type: 'about:blank', title: STATUS_CODES[status], status, code, detail: message });
}

@Catch()
export class ProblemFilter implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    sendProblem(host.switchToHttp().getResponse(), toRefusal(error));
  }
}
