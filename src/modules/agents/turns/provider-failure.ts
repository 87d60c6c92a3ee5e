import { APICallError } from 'ai';
import type { Answer } from '../models/language-models.js';

const QUOTED_LENGTH = 300;
const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 60_000;
/** These are OpenAI's code and Anthropic's type and sentence. Gemini mentions billing in a limit that passes. */
const UNPAID = /insufficient_quota|billing_error|credit balance is too low/i;
/** An error inside a stream has no status, so its type stands for one. */
const STATUS_BY_TYPE: Record<string, number | undefined> = {
  rate_limit_error: 429,
  api_error: 500,
  server_error: 500,
  overloaded_error: 529,
};

interface Failure {
  status?: number;
  message: string;
  isUnpaid: boolean;
}

/** Reads an error of the SDK's, or the object that a provider sent in its stream. */
function read(error: unknown): Failure {
  const sent = Object(error) as { message?: unknown; type?: unknown; code?: unknown };
  const message = String(sent.message ?? error);
  const call = APICallError.isInstance(error) ? error : undefined;
  const inStream = typeof sent.code === 'number' && sent.code >= 400 ? sent.code : STATUS_BY_TYPE[String(sent.type)];
  const status = call?.statusCode ?? inStream ?? (/overloaded/i.test(message) ? 529 : undefined);
  const isUnpaid = status === 402 || UNPAID.test([message, sent.type, sent.code, call?.responseBody].join(' '));
  return { status, message, isUnpaid };
}

/** Returns how long to wait before asking again, or undefined for a failure that waiting does not mend. */
export function waitBeforeRetry(error: unknown, attempt: number, answer?: Answer): number | undefined {
  const { status = 0, isUnpaid } = read(error);
  const mayPass = APICallError.isInstance(error) ? error.isRetryable : status === 429 || status >= 500;
  if (isUnpaid || !mayPass) return undefined;
  const header = (name: string): number => Number.parseFloat(answer?.headers.get(name) ?? '');
  const asked = [header('retry-after-ms'), header('retry-after') * 1000].find((ms) => ms >= 0 && ms < LONGEST_WAIT_MS);
  return asked ?? FIRST_WAIT_MS * attempt;
}

/** Returns what went wrong at the provider, and what to do about it. */
export function describeFailure(error: unknown, secret: string | undefined, answer?: Answer): string {
  if (answer && isWrongAddress(answer)) {
    const what = answer.status < 300 ? 'without an event stream' : 'and redirects are not followed';
    return `The model provider answered ${answer.status}, ${what}. Check the model's address, which ends in /v1.`;
  }
  const { status, message, isUnpaid } = read(error);
  const detail = (secret ? message.replaceAll(secret, '[key]') : message).slice(0, QUOTED_LENGTH);
  if (isUnpaid) return "The model provider's account is out of credit or quota. Check its plan and billing.";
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
