import { Refusal } from '../core/refusal.js';
import type { Settings } from '../platform/config/settings.js';
import type { LocalKey } from './data-folder.js';
import { LocalServer } from './local-server.js';
import { OWN_NAME } from './own-name.js';

const RENEW_LOCAL_KEYS = `Run "${OWN_NAME} stop" and try again: each start renews the keys in the data folder.`;

/** Problem details, a JSON-RPC error, or what Fastify and most proxies send. */
interface FailureBody {
  detail?: string;
  error?: { message?: string };
  message?: string;
}

/** The server could not be reached, or went away before it had responded. */
export class Unreachable extends Refusal {
  constructor(url: string, error: Error) {
    const cause = (error.cause ?? error) as NodeJS.ErrnoException;
    super('unavailable', `Cannot reach Throughline at ${url} (${cause.code ?? cause.message}). Is it running?`);
  }
}

/** Sends requests to THROUGHLINE_URL, or else to the local server, which is looked up each time because it may restart. */
export class Connection {
  private readonly local: LocalServer;
  private readonly given: Settings['client'];

  constructor(
    { dataDirectory, client }: Settings,
    private readonly localKey: LocalKey,
  ) {
    // The keys in the data folder go only to the server that holds that folder.
    if (client.url && !client.secret) {
      throw new Refusal('invalid', 'THROUGHLINE_URL needs THROUGHLINE_KEY: set both, or neither for the local server.');
    }
    this.local = new LocalServer(dataDirectory);
    this.given = client;
  }

  /** Returns the address to give to other clients. */
  async publicUrl(): Promise<string> {
    if (this.given.url) return this.given.url;
    const { url, publicUrl = url } = await this.local.ensureRunning();
    return publicUrl;
  }

  /** `secret` replaces the command's own key. */
  async fetch(path: string, init: RequestInit, secret?: string): Promise<Response> {
    const url = this.given.url ?? (await this.local.ensureRunning()).url;
    const headers = new Headers(init.headers);
    headers.set('authorization', `Bearer ${secret ?? this.secret()}`);
    return fetch(url + path, { ...init, headers, redirect: 'error' }).catch((error: Error) => {
      throw new Unreachable(url, error);
    });
  }

  /** Returns the server's own sentence about a failed request, where it sent one. */
  async explain(response: Response): Promise<string> {
    if (response.status === 401 && !this.given.secret) return `The local key was revoked. ${RENEW_LOCAL_KEYS}`;
    const body = (await response.json().catch(() => null)) as FailureBody | null;
    const sentence =
      body?.detail ??
      body?.error?.message ??
      body?.message ??
      `${response.url} answered with status ${response.status}.`;
    return response.status === 401 ? `THROUGHLINE_KEY was refused. ${sentence}` : sentence;
  }

  private secret(): string {
    const secret = this.given.secret ?? this.local.folder.secret(this.localKey);
    if (!secret) throw new Refusal('unauthenticated', `The local key is missing. ${RENEW_LOCAL_KEYS}`);
    if (/[^ -~]/.test(secret)) throw new Refusal('invalid', 'The key holds characters that no key has. Copy it again.');
    return secret;
  }
}
