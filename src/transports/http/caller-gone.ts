import type { FastifyReply } from 'fastify';

/** Aborts when the caller hangs up. Fastify's `request.signal` will not do: it aborts once the body has been read. */
export function callerGone({ raw: response }: FastifyReply): AbortController {
  const controller = new AbortController();
  if (response.closed) controller.abort();
  response.once('close', () => response.writableFinished || controller.abort());
  return controller;
}
