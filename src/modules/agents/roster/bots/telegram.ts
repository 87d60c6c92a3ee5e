import type { Api } from 'grammy';
import type { Update } from 'grammy/types';

export const LONG_POLL_SECONDS = 25;
const REQUEST_SECONDS = LONG_POLL_SECONDS + 15;

const BAD_TOKEN = 'Telegram no longer accepts the token. Delete this bot, and add it again with a new one.';
const PROBLEMS: Record<number, string> = {
  400: 'Telegram refused a request as malformed.',
  401: BAD_TOKEN,
  403: 'Telegram would not deliver a reply. Unblock the bot in your chat with it.',
  404: BAD_TOKEN,
  409: 'Another program polls this bot, or it has a webhook. Stop that program, or delete the webhook.',
  429: 'Telegram asked the bot to slow down.',
};
const NO_ANSWER = "Telegram's Bot API is not answering.";

/** Replaces grammy's errors, which can hold the address that was called, and the token in it. */
export class TelegramError extends Error {
  constructor(
    readonly status = 0,
    readonly retryAfterSeconds = 0,
  ) {
    super(PROBLEMS[status] ?? NO_ANSWER);
  }

  get isBadToken(): boolean {
    return this.message === BAD_TOKEN;
  }

  get isTemporary(): boolean {
    return this.status === 429 || this.message === NO_ANSWER;
  }
}

export interface BotIdentity {
  telegramId: number;
  username: string;
}

export interface PrivateMessage {
  /** In a private chat, the sender's id is also the chat's. */
  accountId: number;
  accountName: string;
  /** A photo, a sticker and the like have none. */
  text?: string;
}

/** grammy types its signals by a polyfill, and takes the standard ones too. */
type GrammySignal = Parameters<Api['getMe']>[0];

/** Calls the Bot API with one token. */
export class Telegram {
  private constructor(private readonly api: Api) {}

  static async connect(apiRoot: string, token: string): Promise<Telegram> {
    const { Api } = await import('grammy');
    return new Telegram(new Api(token, { apiRoot, timeoutSeconds: REQUEST_SECONDS }));
  }

  identify(signal: AbortSignal): Promise<BotIdentity> {
    return withSafeErrors(async () => {
      const { id, username } = await this.api.getMe(signal as GrammySignal);
      return { telegramId: id, username };
    });
  }

  /** Asking from an offset also tells Telegram to drop every update before it. */
  updates(
    from: { offset?: number; timeout: number },
    signal: AbortSignal,
  ): Promise<{ id: number; message?: PrivateMessage }[]> {
    return withSafeErrors(async () => {
      const updates = await this.api.getUpdates({ ...from, allowed_updates: ['message'] }, signal as GrammySignal);
      return updates.map((update) => ({ id: update.update_id, message: this.privateMessageIn(update) }));
    });
  }

  /** Without previews, so that Telegram fetches no address that a model wrote. */
  async send(accountId: number, text: string, signal: AbortSignal): Promise<void> {
    const options = { link_preview_options: { is_disabled: true } };
    await withSafeErrors(() => this.api.sendMessage(accountId, text, options, signal as GrammySignal));
  }

  private privateMessageIn({ message }: Update): PrivateMessage | undefined {
    if (message?.chat.type !== 'private' || !message.from) return undefined;
    const { id, username, first_name: firstName } = message.from;
    // A token pasted into the chat would otherwise reach the model and the map's chat.
    const text = message.text?.replaceAll(this.api.token, '[token]');
    return { accountId: id, accountName: username ? `@${username}` : firstName, text };
  }
}

async function withSafeErrors<T>(call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (error) {
    const { error_code: status, parameters } = error as { error_code?: number; parameters?: { retry_after?: number } };
    throw new TelegramError(status, parameters?.retry_after);
  }
}
