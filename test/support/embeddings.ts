import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll } from '@jest/globals';

/**
 * A loopback `/v1/embeddings` whose vectors the test sets. Call it before `useServer(endpoint.env)`: `env` is filled in
 * place once the endpoint is listening.
 */
export function useEmbeddingsEndpoint(vectorOf: (text: string) => number[]) {
  const endpoint = {
    env: {} as Record<string, string>,
    /** Every text that it was asked for, also while failing. */
    texts: [] as string[],
    /** While set, it answers 503 and asks to be tried again at once, so that no test waits for a back-off. */
    failing: false,
  };
  const server = createServer(async (request, response) => {
    if (request.url !== '/v1/embeddings') return void response.writeHead(404).end();
    const { input } = (await json(request).catch(() => ({ input: [] }))) as { input: string[] };
    endpoint.texts.push(...input);
    if (endpoint.failing) return void response.writeHead(503, { 'retry-after': '0' }).end();
    const data = input.map((text, index) => ({ index, embedding: vectorOf(text) }));
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ data }));
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    Object.assign(endpoint.env, {
      THROUGHLINE_EMBEDDINGS: 'openai-compatible',
      THROUGHLINE_EMBEDDINGS_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
      THROUGHLINE_EMBEDDINGS_MODEL: 'set-vectors',
    });
  });
  afterAll(() => void server.close().closeAllConnections());
  return endpoint;
}
