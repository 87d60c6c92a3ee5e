import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { Refusal } from '../../core/index.js';
import { Settings } from '../config/settings.js';
import { hasPrivateAddress, lookUpPublicOnly, namesLocalhost, PrivateAddressError } from './private-addresses.js';

const BODILESS_STATUSES = [204, 205, 304];

export interface OutboundRequest {
  method: 'GET' | 'POST';
  headers?: Record<string, string>;
  body?: string;
  /** For the whole exchange, from the look-up to the last byte. */
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Requests to addresses that users supply, which must not become a way into the server's own network. */
@Injectable()
export class OutboundHttp {
  constructor(private readonly settings: Settings) {}

  /** Refuses what can be told from the text. It makes no look-up, so it is safe inside a transaction. */
  requireAllowed(address: string, argument: string): void {
    const url = URL.parse(address);
    if (!url || !['http:', 'https:'].includes(url.protocol)) {
      throw new Refusal('invalid', `\`${argument}\` must be a whole http:// or https:// address.`);
    }
    if (url.username || url.password) {
      throw new Refusal('invalid', `\`${argument}\` holds a user name or password. Leave them out.`);
    }
    if (!this.settings.allowPrivateAddresses && (hasPrivateAddress(url) || namesLocalhost(url))) {
      throw new Refusal('refused', `\`${argument}\`: ${new PrivateAddressError(url.hostname).message}`);
    }
  }

  /** The same guard, for a library that takes a `fetch` and posts text with it. */
  asFetch(timeoutMs: number): typeof fetch {
    return async (address, { headers, body, signal } = {}) => {
      const answer = await this.send(String(address), {
        method: 'POST',
        headers: Object.fromEntries(new Headers(headers)),
        body: body as string,
        signal: signal ?? undefined,
        timeoutMs,
      });
      return toResponse(answer);
    };
  }

  /** Follows no redirect. The caller reads the response, or destroys it. Never call it inside a transaction. */
  async send(address: string, { body, timeoutMs, ...options }: OutboundRequest): Promise<IncomingMessage> {
    const url = new URL(address);
    const isGuarded = !this.settings.allowPrivateAddresses;
    // Sockets do not look up what is an address already.
    if (isGuarded && hasPrivateAddress(url)) throw new PrivateAddressError(url.hostname);
    // No agent, so that no socket that was opened without the guard is used again.
    const connection = { agent: false, lookup: isGuarded ? lookUpPublicOnly : undefined };
    return new Promise((resolve, reject) => {
      const request = (url.protocol === 'https:' ? https : http).request(url, { ...options, ...connection }, resolve);
      const deadline = setTimeout(() => request.destroy(new Error(`No answer within ${timeoutMs} ms.`)), timeoutMs);
      request.on('error', reject).on('close', () => {
        clearTimeout(deadline);
        // An answer that switches protocols closes the request with neither a response nor an error.
        reject(new Error('The connection closed without an answer.'));
      });
      request.end(body);
    });
  }
}

/** A Response takes fewer statuses than a socket can bring, and some only without a body. */
function toResponse(answer: IncomingMessage): Response {
  const { statusCode: status = 0 } = answer;
  const isKnown = status >= 200 && status <= 599;
  const hasBody = isKnown && !BODILESS_STATUSES.includes(status);
  if (!hasBody) answer.destroy();
  if (!isKnown) throw new Error(`${status} is not an HTTP status that ends a request.`);
  const headers = Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(hasBody ? (Readable.toWeb(answer) as ReadableStream) : null, { status, headers });
}
