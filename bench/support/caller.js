import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const PATIENCE = { timeout: 10 * 60_000 };

/** The official MCP client, on any transport. */
export class McpCaller {
  client = new Client({ name: 'bench', version: '1' });

  async connect(transport) {
    await this.client.connect(transport);
    return this;
  }

  ping() {
    return this.client.ping();
  }

  /** The text of a call. A refusal throws, so that none is ever timed as if it were work. */
  async tool(name, args) {
    const { isError, content } = await this.client.callTool({ name, arguments: args }, undefined, PATIENCE);
    if (isError) throw new Error(`${name} was refused: ${content[0].text}`);
    return content[0].text;
  }

  async json(name, args) {
    return JSON.parse(await this.tool(name, args));
  }

  close() {
    return this.client.close();
  }
}

/** One key's calls to a running Throughline: MCP for what is timed, and REST for setting up. */
export class Caller extends McpCaller {
  static to(url, key) {
    const caller = Object.assign(new Caller(), { url, headers: { authorization: `Bearer ${key}` } });
    // The client gives every request one signal, whose listeners would pile up and slow the later calls.
    const send = (address, init) => fetch(address, { ...init, signal: undefined });
    const options = { requestInit: { headers: caller.headers }, fetch: send };
    return caller.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), options));
  }

  async rest(method, route, body) {
    const headers = { ...this.headers, 'content-type': 'application/json' };
    const response = await fetch(`${this.url}/api/v1${route}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${route} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }
}
