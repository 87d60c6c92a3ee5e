import { setTimeout as sleep } from 'node:timers/promises';
import { Embedder, type EmbedOptions } from '../embedder.js';
import { codeInBrackets } from '../error-code.js';
import { vectorsInReply } from './reply.js';

const TEXTS_PER_REQUEST = 32;
/** Services refuse too many inputs, or too many tokens in all, with any of these. */
const MAY_MEAN_TOO_MUCH = [400, 413, 422];
const LONGEST_WAIT_MS = 30_000;
const TIMING = { attempts: 4, firstWaitMs: 500, timeoutMs: 60_000, urgentTimeoutMs: 5000 };

const CHECK_KEY = '; check THROUGHLINE_EMBEDDINGS_KEY';
const ADVICE: Record<number, string> = {
  401: CHECK_KEY,
  403: CHECK_KEY,
  404: '; check THROUGHLINE_EMBEDDINGS_URL and THROUGHLINE_EMBEDDINGS_MODEL',
};

class RetryableError extends Error {
  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

class RefusedInputError extends Error {}

/** Any service that speaks OpenAI's `/v1/embeddings`. The operator chose its address, so it may be a private one. */
export class EndpointEmbedder extends Embedder {
  readonly model: string;
  private readonly url: URL;
  private readonly headers: Record<string, string>;
  private readonly timing: typeof TIMING;
  private textsPerRequest = TEXTS_PER_REQUEST;

  constructor(
    { url, model, secret }: { url: string; model: string; secret?: string },
    timing: Partial<typeof TIMING> = {},
  ) {
    super();
    this.model = model;
    this.url = embeddingsUrl(url);
    this.headers = { 'content-type': 'application/json', ...(secret && { authorization: `Bearer ${secret}` }) };
    this.timing = { ...TIMING, ...timing };
  }

  /** Only a request can tell whether the endpoint is up. */
  whyNotReady(): undefined {
    return undefined;
  }

  /** A batch that is refused is halved. The smaller size is kept only if all then goes well, which rules out a bad text. */
  async embed(texts: readonly string[], options: EmbedOptions = {}): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    let size = this.textsPerRequest;
    while (vectors.length < texts.length) {
      const batch = texts.slice(vectors.length, vectors.length + size);
      try {
        vectors.push(...(await this.embedBatch(batch, options)));
      } catch (error) {
        if (!(error instanceof RefusedInputError) || batch.length === 1) throw error;
        size = Math.ceil(batch.length / 2);
      }
    }
    this.textsPerRequest = Math.min(size, this.textsPerRequest);
    return vectors;
  }

  private async embedBatch(texts: string[], { signal, urgent }: EmbedOptions): Promise<Float32Array[]> {
    const { attempts, firstWaitMs, timeoutMs, urgentTimeoutMs } = this.timing;
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.requestVectors(texts, urgent ? urgentTimeoutMs : timeoutMs, signal);
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof RetryableError) || urgent || attempt === attempts) throw error;
        const waitMs = error.retryAfterMs ?? firstWaitMs * 2 ** (attempt - 1);
        await sleep(Math.min(waitMs, LONGEST_WAIT_MS), undefined, { signal });
      }
    }
  }

  private async requestVectors(texts: string[], timeoutMs: number, signal?: AbortSignal): Promise<Float32Array[]> {
    // OpenAI refuses a whole request over one empty text, or half of a surrogate pair.
    const input = texts.map((text) => text.toWellFormed() || ' ');
    const { response, body } = await this.post(JSON.stringify({ model: this.model, input }), timeoutMs, signal);
    if (response.ok) return vectorsInReply(body, texts.length);
    // The reply's own text is left out, because it may quote the key.
    const clause = `the embeddings endpoint answered ${response.status}${ADVICE[response.status] ?? ''}`;
    if (MAY_MEAN_TOO_MUCH.includes(response.status)) throw new RefusedInputError(clause);
    const isRetryable = response.status === 429 || response.status >= 500;
    throw isRetryable ? new RetryableError(clause, retryAfterMsOf(response)) : new Error(clause);
  }

  private async post(
    body: string,
    timeoutMs: number,
    signal?: AbortSignal,
  ): Promise<{ response: Response; body: string }> {
    const deadline = AbortSignal.timeout(timeoutMs);
    try {
      const either = signal ? AbortSignal.any([signal, deadline]) : deadline;
      const response = await fetch(this.url, { method: 'POST', headers: this.headers, body, signal: either });
      return { response, body: await response.text() };
    } catch (error) {
      if (deadline.aborted)
        throw new RetryableError(`the embeddings endpoint did not answer within ${timeoutMs / 1000} s`);
      throw new RetryableError(`the embeddings endpoint could not be reached${codeInBrackets(error)}`);
    }
  }
}

/** Takes a server's address, the base of its API (which names a version), or the endpoint itself. */
function embeddingsUrl(address: string): URL {
  const url = new URL(address);
  const path = url.pathname.replace(/\/+$/, '');
  if (path.endsWith('/embeddings')) url.pathname = path;
  else url.pathname = /\/v\d/.test(path) ? `${path}/embeddings` : `${path}/v1/embeddings`;
  return url;
}

function retryAfterMsOf(response: Response): number | undefined {
  const seconds = response.headers.get('retry-after') ?? '';
  return /^\d+$/.test(seconds) ? Number(seconds) * 1000 : undefined;
}
