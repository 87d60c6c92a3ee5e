import { Controller, HttpCode, Req, RequestMapping, RequestMethod, Res, type Type } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Authenticator, Executor, fieldsOf, Refusal, type Operation, type RawInput } from '../../core/index.js';
import { callerGone } from '../http/caller-gone.js';
import { idempotencyKeyOf } from '../http/idempotency-key.js';
import { withInstance } from '../http/instance.js';
import { NDJSON, streamProgress } from './progress-stream.js';
import { API_PREFIX, routeOf } from './routes.js';

/** Returns a controller with one handler for each operation, at the route that the operation declares. */
export function restController(operations: readonly Operation[]): Type {
  @Controller(API_PREFIX)
  class RestController {
    constructor(
      private readonly authenticator: Authenticator,
      private readonly executor: Executor,
    ) {}

    async handle(operation: Operation, request: FastifyRequest, reply: FastifyReply): Promise<object> {
      const principal = withInstance(
        await this.authenticator.authenticate(request.headers.authorization),
        request.headers,
      );
      const input = gatherInput(operation, request);
      const executor = this.executor.until(callerGone(reply).signal);
      const call = { principal, input, idempotencyKey: idempotencyKeyOf(request) };
      if (!('runInSteps' in operation && request.headers.accept === NDJSON)) return executor.execute(operation, call);
      reply.type(NDJSON).header('x-accel-buffering', 'no');
      return streamProgress((onProgress) => executor.execute(operation, { ...call, onProgress }));
    }
  }

  const { prototype } = RestController;
  for (const operation of operations) {
    const { method, path, status } = routeOf(operation);
    const handler: PropertyDescriptor = {
      value(this: RestController, request: FastifyRequest, reply: FastifyReply): Promise<object> {
        return this.handle(operation, request, reply);
      },
    };
    Object.defineProperty(prototype, operation.name, handler);
    Req()(prototype, operation.name, 0);
    Res({ passthrough: true })(prototype, operation.name, 1);
    HttpCode(status)(prototype, operation.name, handler);
    const mapping = { method: RequestMethod[method], path: path.replaceAll(/\{(\w+)\}/g, ':$1') };
    RequestMapping(mapping)(prototype, operation.name, handler);
  }
  return RestController;
}

function gatherInput({ input, bodyField }: Operation, { query, body = {}, params }: FastifyRequest): RawInput {
  if (typeof body !== 'object' || body === null || Array.isArray(body)) {
    throw new Refusal('invalid', 'The body must be a JSON object.');
  }
  const given: RawInput = { ...(query as RawInput), ...body, ...(params as RawInput) };
  if (bodyField === undefined || bodyField in given) return given;
  const ownNames = new Set(['workspace', ...fieldsOf(input).map((field) => field.name)]);
  const entries = Object.entries(given);
  return {
    ...Object.fromEntries(entries.filter(([name]) => ownNames.has(name))),
    [bodyField]: Object.fromEntries(entries.filter(([name]) => !ownNames.has(name))),
  };
}
