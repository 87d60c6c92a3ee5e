import type { FastifyRequest } from 'fastify';
import { quote, Refusal, type Principal } from '../../core/index.js';
import { INSTANCE_HEADER } from '../../shared/instance-header.js';

const INSTANCE = /^[\w.:-]{1,100}$/;

/** Adds the instance that a request names, if it names one. */
export function withInstance(principal: Principal, headers: FastifyRequest['headers']): Principal {
  const instance = headers[INSTANCE_HEADER]?.toString();
  if (!instance) return principal;
  if (INSTANCE.test(instance)) return { ...principal, instance };
  throw new Refusal(
    'invalid',
    `The Throughline-Instance header takes up to 100 letters, digits, ".", ":", "_" and "-", not ${quote(instance)}. Send a UUID, or leave it out.`,
  );
}
