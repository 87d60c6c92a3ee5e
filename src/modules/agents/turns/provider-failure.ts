import { APICallError, RetryError } from 'ai';
import type { Answer } from '../models/language-models.js';

const QUOTED_LENGTH = 300;

/** Returns what went wrong at the provider, and what to do about it. */
export function describeFailure(failure: unknown, secret: string | undefined, answer?: Answer): string {
  if (answer && isWrongAddress(answer)) {
    const what = answer.status < 300 ? 'without an event stream' : 'and redirects are not followed';
    return `The model provider answered ${answer.status}, ${what}. Check the model's address, which ends in /v1.`;
  }
  const error = RetryError.isInstance(failure) ? failure.lastError : failure;
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  const message = String((error as { message?: unknown } | undefined)?.message ?? error);
  const detail = (secret ? message.replaceAll(secret, '[key]') : message).slice(0, QUOTED_LENGTH);
  // These answers often quote a part of the key, so they are not passed on.
  if (status === 401 || status === 403) return `The model provider refused the key (${status}). Set a valid one.`;
  if (status === 429) return 'The model provider is limiting requests (429). Try again later.';
  if (status === 503 || status === 529 || /overloaded/i.test(message)) {
    return 'The model provider is overloaded. Try again later.';
  }
  if (status !== undefined && status >= 300) return `The model provider answered ${status}: ${JSON.stringify(detail)}.`;
  return `The connection to the model provider failed or broke off: ${JSON.stringify(detail)}. Try again.`;
}

/** This is checked only after a failure, since some providers send a good stream under another content type. */
function isWrongAddress({ status, headers }: Answer): boolean {
  if (status < 300) return !/event-stream/i.test(headers.get('content-type') ?? '');
  return status < 400 && headers.has('location');
}
