import type { FastifyRequest } from 'fastify';

export function idempotencyKeyOf({ headers }: FastifyRequest): string | undefined {
  return headers['idempotency-key']?.toString();
}
