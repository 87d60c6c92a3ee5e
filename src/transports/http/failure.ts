import { HttpException, Logger } from '@nestjs/common';
import { Refusal, type RefusalCode } from '../../core/index.js';

export const MAX_REQUEST_BYTES = 10 * 1024 * 1024;

export const HTTP_STATUS: Record<RefusalCode, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  refused: 422,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
};

const logger = new Logger('Request');

/** Returns what a caller may be told of an error. A fault of the server's is logged whole and reported without detail. */
export function toRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  const status = error instanceof HttpException ? error.getStatus() : (error as { statusCode?: number }).statusCode;
  if (status === 413) {
    return new Refusal('too_large', `A request may be ${MAX_REQUEST_BYTES / 2 ** 20} MB at most. Send it in parts.`);
  }
  if (status === 415) return new Refusal('invalid', 'Send the body as JSON, with "Content-Type: application/json".');
  if (status === 404) return new Refusal('not_found', `${(error as Error).message}. The routes are at /api/docs.`);
  if (status !== undefined && status < 500)
    return new Refusal('invalid', (error as Error).message.replace(/\.?$/, '.'));
  logger.error(error instanceof Error ? error.stack : String(error));
  return new Refusal('internal', 'The server failed, and logged why. Try again; if it persists, tell whoever runs it.');
}
