import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';

export const unique = (stem: string) => `${stem}-${randomUUID().slice(0, 8)}`;

/** Calls a running server over real HTTP, with one key. */
export class Client {
  constructor(
    readonly url: string,
    readonly secret: string,
    private readonly headers: Record<string, string> = {},
  ) {}

  with(headers: Record<string, string>) {
    return new Client(this.url, this.secret, { ...this.headers, ...headers });
  }

  at(url: string) {
    return new Client(url, this.secret, this.headers);
  }

  /** Not by `fetch`, which takes several times the CPU for each call. */
  async http(method: string, path: string, body?: unknown) {
    const payload = body === undefined || typeof body === 'string' ? (body ?? '') : JSON.stringify(body);
    const sent = { authorization: `Bearer ${this.secret}`, 'content-type': 'application/json', ...this.headers };
    const outgoing = request(this.url + path, { method, headers: sent });
    outgoing.setHeader('content-length', Buffer.byteLength(payload as string));
    // A server may answer, and close, before it has read a body that it refuses.
    const [response] = await once(outgoing.on('error', () => {}).end(payload), 'response');
    let text = '';
    for await (const chunk of response.setEncoding('utf8')) text += chunk;
    const headers = new Map<string, string>(Object.entries(response.headers));
    const isJson = headers.get('content-type')?.includes('json');
    // A slow tool answers in a stream, whose last event is the result.
    const json = isJson ? text : text.match(/(?<=^data: ){.*/gm)?.at(-1);
    return { status: response.statusCode as number, headers, text, body: json && JSON.parse(json) };
  }

  /** A REST call, whatever its outcome. */
  request(method: string, route: string, body?: unknown) {
    return this.http(method, `/api/v1${route}`, body);
  }

  /** The body of a REST call that must succeed. */
  async rest(method: string, route: string, body?: unknown) {
    const reply = await this.request(method, route, body);
    if (reply.status >= 300) throw new Error(`${method} ${route} answered ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  async rpc(method: string, params = {}, path = '/mcp') {
    const reply = await this.http('POST', path, { jsonrpc: '2.0', id: 1, method, params });
    if (!reply.body?.result) throw new Error(`${method} answered ${reply.status}: ${reply.text}`);
    return reply.body.result;
  }

  /** A tool call, whatever its outcome. */
  async call(name: string, args = {}) {
    const { content, isError = false } = await this.rpc('tools/call', { name, arguments: args });
    return { text: content[0].text as string, content, isError };
  }

  /** The text of a tool call that must succeed. */
  async text(name: string, args = {}) {
    const { text, isError } = await this.call(name, args);
    if (isError) throw new Error(`${name} was refused: ${text}`);
    return text;
  }

  /** The JSON of a tool call that must succeed. */
  async tool(name: string, args = {}) {
    return JSON.parse(await this.text(name, args));
  }

  /** The sentence of a tool call that must be refused. */
  async refusal(name: string, args = {}) {
    const { text, isError } = await this.call(name, args);
    if (!isError) throw new Error(`${name} was not refused: ${text.slice(0, 500)}`);
    return text;
  }

  /** A GraphQL response, errors and all. */
  async graphql(query: string, variables?: object) {
    return (await this.http('POST', '/graphql', { query, variables })).body;
  }

  /** The data of a GraphQL call that must succeed. */
  async data(query: string, variables?: object) {
    const { data, errors } = await this.graphql(query, variables);
    if (errors) throw new Error(`GraphQL failed: ${JSON.stringify(errors)}`);
    return data;
  }

  /** Resolves once the server is listening for the subscriber, or has refused. Close it when done. */
  async subscribe(query: string, variables?: Record<string, unknown>) {
    const socket = createClient({
      url: `${this.url.replace('http', 'ws')}/graphql`,
      webSocketImpl: WebSocket,
      connectionParams: { authorization: `Bearer ${this.secret}` },
      retryAttempts: 0,
    });
    const received = [];
    const errors = [];
    socket.subscribe(
      { query, variables },
      { next: (result) => received.push(result.data), error: (error) => errors.push(...[error].flat()), complete() {} },
    );
    // The protocol does not acknowledge a subscription; queries sent after it on the same socket take longer.
    for (let round = 0; round < 3; round++)
      await socket
        .iterate({ query: '{ me { email } }' })
        .next()
        .catch(() => {});
    return { received, errors, close: () => socket.dispose() };
  }
}
