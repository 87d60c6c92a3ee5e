import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, beforeEach } from '@jest/globals';

/** A loopback HTTP server that records requests and answers as a test says, for what the real one cannot be made to do. */
export function useStandIn() {
  const standIn = {
    url: '',
    requests: [] as { headers: IncomingHttpHeaders; body: string }[],
    answer: (response: ServerResponse): unknown => response.end(),
  };
  const server = createServer(async (request, response) => {
    standIn.requests.push({ headers: request.headers, body: await text(request) });
    standIn.answer(response);
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    standIn.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  beforeEach(() => void (standIn.requests = []));
  afterAll(() => void server.close().closeAllConnections());
  return standIn;
}
