import { Injectable } from '@nestjs/common';
import type { LanguageModel } from 'ai';
import { OutboundHttp } from '../../../platform/index.js';
import type { ChosenModel } from './models.service.js';

const ANTHROPIC_URL = 'https://api.anthropic.com';
/** This is longer than any turn, so that the turn's own limit is the one that gets reported. */
const REQUEST_TIMEOUT_MS = 10 * 60_000;

/** Anthropic wants a number, and the SDK's for a model that it does not know is too small for a large apply_map. */
const ANTHROPIC_OUTPUT_TOKENS = 32_000;

export type Answer = Pick<Response, 'status' | 'headers'>;

export interface Connection {
  model: LanguageModel;
  maxOutputTokens?: number;
  /** Returns the response to the latest request, if it had one. The SDK's errors do not always have it. */
  lastAnswer: () => Answer | undefined;
}

/** Connects to providers. Their packages load on first use, since many servers never delegate. */
@Injectable()
export class LanguageModels {
  constructor(private readonly outbound: OutboundHttp) {}

  async connect({ provider, model, url = ANTHROPIC_URL, secret: apiKey, isOwn }: ChosenModel): Promise<Connection> {
    const { fetch, lastAnswer } = keepingLastAnswer(
      isOwn ? this.outbound.asFetch(REQUEST_TIMEOUT_MS) : fetchWithoutRedirects,
    );
    if (provider === 'anthropic') {
      const { createAnthropic } = await import('@ai-sdk/anthropic');
      // Anthropic's own clients take the address without /v1, and the AI SDK with it.
      const anthropic = createAnthropic({ baseURL: url.replace(/(\/v1)?\/*$/, '/v1'), apiKey, fetch });
      return { model: anthropic(model), maxOutputTokens: ANTHROPIC_OUTPUT_TOKENS, lastAnswer };
    }
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    return {
      // The SDK files Gemini's thought signatures under this name, and sends back only those under "google".
      model: createOpenAICompatible({ name: 'google', baseURL: url, apiKey, fetch, includeUsage: true })(model),
      lastAnswer,
    };
  }
}

/** Following a redirect would carry the map's text, and Anthropic's key header, to an address that nobody set. */
const fetchWithoutRedirects: typeof fetch = (address, options) => fetch(address, { ...options, redirect: 'manual' });

function keepingLastAnswer(send: typeof fetch): { fetch: typeof fetch } & Pick<Connection, 'lastAnswer'> {
  let answer: Response | undefined;
  return {
    lastAnswer: () => answer,
    fetch: async (address, options) => {
      answer = undefined;
      answer = await send(address, options);
      return answer;
    },
  };
}
