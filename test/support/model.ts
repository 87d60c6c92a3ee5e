import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from '@jest/globals';

/** One answer of the model. A call's arguments are sent as they are when they are a string. */
export interface Step {
  say?: string;
  calls?: [name: string, args: object | string][];
  /** Answers with this HTTP error instead. */
  status?: number;
  /** The body's `error`, with `status`. Without, it is sent in the stream, in place of its last events. */
  error?: object;
  /** Ends as a message that reached `max_tokens`. */
  cutOff?: boolean;
  /** Gemini's thought signature, on the first call. */
  signature?: string;
  /** Ends the stream before its last events: by closing it, or by dropping the connection. */
  breaks?: 'close' | 'drop';
  /** Answers with exactly this instead. */
  raw?: [status: number, headers?: Record<string, string>, body?: string];
  /** Holds the answer back until this settles. */
  after?: Promise<unknown>;
}

export const TOKENS_PER_STEP = 30;

/**
 * A scripted model on loopback, in Anthropic's wire format and OpenAI's. Call it before `useServer(model.env)`: it fills
 * `env` in once it listens. When the script has run out, the model says "Done."
 */
export function useModel() {
  const model = {
    url: '',
    env: { THROUGHLINE_LLM: 'openai-compatible', THROUGHLINE_LLM_MODEL: 'scripted', THROUGHLINE_LLM_URL: '' },
    script: [] as Step[],
    requests: [] as { path: string; headers: IncomingHttpHeaders; body: any }[],
  };
  const server = createServer(async (request, response) => {
    model.requests.push({ path: request.url, headers: request.headers, body: JSON.parse(await text(request)) });
    const step = model.script.shift() ?? { say: 'Done.' };
    await step.after;
    if (step.raw) return void response.writeHead(step.raw[0], step.raw[1]).end(step.raw[2]);
    if (step.status) return refuse(response, step, request.headers);
    const { events, closing } = (request.url.endsWith('/messages') ? anthropic : openAi)(step, model.requests.length);
    const ending = step.error ? [{ type: 'error', error: step.error }] : closing;
    const frames = (step.breaks ? events : [...events, ...ending]).map((event) => `data: ${asText(event)}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream', 'retry-after-ms': '1' });
    response.write(frames.join(''), () => (step.breaks === 'drop' ? response.destroy() : response.end()));
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    model.url = model.env.THROUGHLINE_LLM_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  });
  beforeEach(() => void Object.assign(model, { script: [], requests: [] }));
  afterAll(() => void server.close().closeAllConnections());
  return model;
}

const asText = (value: object | string) => (typeof value === 'string' ? value : JSON.stringify(value));

function refuse(response: ServerResponse, { status, error }: Step, headers: IncomingHttpHeaders) {
  const message = `Not with the key ${headers['x-api-key'] ?? headers.authorization}`;
  response.writeHead(status, { 'content-type': 'application/json', 'retry-after-ms': '1' });
  response.end(JSON.stringify({ type: 'error', error: error ?? { type: 'api_error', message } }));
}

const chunk = (delta: object, reason = null) => ({ choices: [{ index: 0, delta, finish_reason: reason }] });

function openAi({ say = '', calls = [], cutOff, signature }: Step, turn: number) {
  const toolCalls = calls.map(([name, args], index) => ({
    index,
    id: `call_${turn}_${index}`,
    type: 'function',
    function: { name, arguments: asText(args) },
    ...(signature && index === 0 && { extra_content: { google: { thought_signature: signature } } }),
  }));
  const reason = calls.length > 0 ? 'tool_calls' : 'stop';
  return {
    events: [chunk({ role: 'assistant', content: say }), ...toolCalls.map((call) => chunk({ tool_calls: [call] }))],
    closing: [
      chunk({}, cutOff ? 'length' : reason),
      { choices: [], usage: { prompt_tokens: 20, completion_tokens: 10 } },
      '[DONE]',
    ],
  };
}

function anthropic({ say, calls = [], cutOff }: Step, turn: number) {
  const reason = calls.length > 0 ? 'tool_use' : 'end_turn';
  const blocks = [
    ...(say
      ? [
          [
            { type: 'text', text: '' },
            { type: 'text_delta', text: say },
          ],
        ]
      : []),
    ...calls.map(([name, args], index) => [
      { type: 'tool_use', id: `toolu_${turn}_${index}`, name, input: {} },
      { type: 'input_json_delta', partial_json: asText(args) },
    ]),
  ];
  return {
    events: [
      { type: 'message_start', message: { id: `msg_${turn}`, role: 'assistant', usage: { input_tokens: 20 } } },
      ...blocks.flatMap(([block, delta], index) => [
        { type: 'content_block_start', index, content_block: block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
    ],
    closing: [
      {
        type: 'message_delta',
        delta: { stop_reason: cutOff ? 'max_tokens' : reason },
        usage: { output_tokens: 10 },
      },
      { type: 'message_stop' },
    ],
  };
}
