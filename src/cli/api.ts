import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../core/refusal.js';
import type { Connection } from './connection.js';

const TOO_MANY_REQUESTS = 429;
const RATE_WINDOW_MS = 1000;
const MAX_ATTEMPTS = 5;

interface Options {
  workspace?: string;
  /** A key to act with, other than the command's own. */
  secret?: string;
  /** The command's option for each argument that the server's sentences may name. */
  optionOf?: Record<string, string>;
}

/** The REST API, as the commands call it. */
export class Api {
  constructor(
    private readonly server: Connection,
    private readonly options: Options,
  ) {}

  async call<Reply>(method: string, route: string, body?: object, query: Record<string, string> = {}): Promise<Reply> {
    const { workspace = '', optionOf = {} } = this.options;
    const init = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await this.send(`/api/v1${route}?${new URLSearchParams({ ...query, workspace })}`, init);
    if (response.ok && response.headers.get('content-type')?.includes('json')) return (await response.json()) as Reply;
    const sentence = await this.server.explain(response);
    throw new Refusal(
      'refused',
      sentence.replaceAll(/`(\w+)[^`]*`/g, (quoted, argument: string) => optionOf[argument] ?? quoted),
    );
  }

  async all<Item>(list: 'keys' | 'members' | 'chats'): Promise<Item[]> {
    type Page = Record<typeof list, Item[]> & { cursor?: string };
    const items: Item[] = [];
    let cursor = '';
    do {
      const page = await this.call<Page>('GET', `/${list}`, undefined, { cursor, limit: '1000' });
      items.push(...page[list]);
      cursor = page.cursor ?? '';
    } while (cursor);
    return items;
  }

  /** A call over the rate limit was not carried out, so it is safe to send again. */
  private async send(path: string, init: RequestInit): Promise<Response> {
    for (let attempt = 1; ; attempt++) {
      const response = await this.server.fetch(path, init, this.options.secret);
      if (response.status !== TOO_MANY_REQUESTS || attempt === MAX_ATTEMPTS) return response;
      await response.body?.cancel();
      await sleep(RATE_WINDOW_MS);
    }
  }
}
