import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as bodyOf } from 'node:stream/consumers';
import { afterAll, beforeAll } from '@jest/globals';

type Method = 'getMe' | 'getUpdates' | 'sendMessage';
/** An error code, or a connection that is cut. */
type Fault = number | 'hang up';

let lastBotId = 7_000_000_000;

/** One bot, as Telegram holds it. */
export class MockBot {
  readonly id = ++lastBotId;
  readonly username = `mock_${this.id}_bot`;
  readonly token = `${this.id}:${randomBytes(26).toString('base64url')}`;
  /** Those that no poll has confirmed yet. */
  updates = [];
  nextUpdateId = 500;
  readonly sent: { chat_id: number; text: string }[] = [];
  /** What the next calls of each method meet. */
  readonly faults: Record<Method, Fault[]> = { getMe: [], getUpdates: [], sendMessage: [] };
  /** How often a poll came while another was waiting. */
  conflicts = 0;
  private waiting?: ServerResponse;

  get isPolled() {
    return this.waiting !== undefined;
  }

  /** Someone writes to the bot: privately, unless a chat is given. */
  hear(accountId: number, text: string | undefined, chat = { id: accountId, type: 'private' }) {
    const from = { id: accountId, is_bot: false, first_name: `Account ${accountId}` };
    const id = this.nextUpdateId++;
    this.updates.push({ update_id: id, message: { message_id: id, date: 0, from, chat, text } });
    this.endPoll();
  }

  /** Answers the poll that is waiting, as its timeout would. */
  endPoll() {
    if (this.waiting) succeed(this.stopWaiting(), this.updates);
  }

  textsTo(accountId: number) {
    return this.sent.filter((message) => message.chat_id === accountId).map((message) => message.text);
  }

  answer(method: Method, payload, response: ServerResponse) {
    const fault = this.faults[method].shift();
    if (fault === 'hang up') return response.destroy();
    // A proxy's error page may repeat the address that it was asked for.
    if (fault) return fail(response, fault, `Failed: /bot${this.token}/${method}`);
    if (method === 'getMe') return succeed(response, { id: this.id, is_bot: true, username: this.username });
    if (method === 'getUpdates') return this.poll(payload, response);
    if (!payload.text.trim() || payload.text.length > 4096) return fail(response, 400, 'Bad Request');
    this.sent.push(payload);
    return succeed(response, { message_id: this.sent.length });
  }

  private poll({ offset = 0, timeout = 0 }, response: ServerResponse) {
    if (this.waiting) {
      this.conflicts++;
      fail(this.stopWaiting(), 409, 'Conflict');
    }
    this.updates = this.updates.filter((update) => update.update_id >= offset);
    if (this.updates.length > 0 || timeout === 0) return succeed(response, this.updates);
    this.waiting = response;
    const expiry = setTimeout(() => this.waiting === response && succeed(this.stopWaiting(), []), timeout * 1000);
    return response.on('close', () => {
      clearTimeout(expiry);
      if (this.waiting === response) this.stopWaiting();
    });
  }

  private stopWaiting() {
    const { waiting } = this;
    this.waiting = undefined;
    return waiting;
  }
}

const succeed = (response: ServerResponse, result: unknown) => response.end(JSON.stringify({ ok: true, result }));

function fail(response: ServerResponse, code: number, description: string) {
  const parameters = code === 429 ? { retry_after: 1 } : undefined;
  return response.writeHead(code).end(JSON.stringify({ ok: false, error_code: code, description, parameters }));
}

/** A loopback Bot API. Call it before `useServer`, and give the server its `env`, which is filled once it listens. */
export function useTelegram() {
  const bots = new Map<string, MockBot>();
  const server = createServer(async (request, response) => {
    const [, token, method] = /^\/bot(.*)\/(\w+)$/.exec(request.url);
    const payload = JSON.parse((await bodyOf(request)) || '{}');
    if (bots.has(token)) bots.get(token).answer(method as Method, payload, response);
    else fail(response, 401, 'Unauthorized');
  });
  const env = { THROUGHLINE_TELEGRAM_URL: 'not listening yet' };
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    env.THROUGHLINE_TELEGRAM_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  afterAll(() => void server.close().closeAllConnections());

  function newBot() {
    const bot = new MockBot();
    bots.set(bot.token, bot);
    return bot;
  }
  return { env, newBot };
}
