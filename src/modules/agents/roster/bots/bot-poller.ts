import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { Refusal } from '../../../../core/index.js';
import type { BotConversation } from './bot-conversation.js';
import type { BotLeases } from './bot-leases.js';
import type { HeldBot } from './leases.repository.js';
import { splitMessage } from './split-message.js';
import { LONG_POLL_SECONDS, TelegramError, type PrivateMessage, type Telegram } from './telegram.js';

const LONGEST_BACK_OFF_SECONDS = 60;
const SEND_ATTEMPTS = 4;
/** This is long enough to say that a turn was cut short, and short enough not to hold up a shutdown. */
const LAST_REPLY_MS = 2000;

/** Reads one bot's messages and answers them, one at a time, until it is stopped or loses its lease. */
export class BotPoller {
  private readonly logger = new Logger(BotPoller.name);
  private readonly polling = new AbortController();
  /** It is true if the last poll succeeded. */
  private isConnected = false;
  readonly finished: Promise<void>;

  constructor(
    private readonly bot: HeldBot,
    private readonly leases: BotLeases,
    private readonly conversation: BotConversation,
    connect: () => Promise<Telegram>,
  ) {
    this.finished = this.run(connect);
  }

  stop(): void {
    this.polling.abort();
  }

  private get isStopped(): boolean {
    return this.polling.signal.aborted;
  }

  private async run(connect: () => Promise<Telegram>): Promise<void> {
    let failures = 0;
    while (!this.isStopped) {
      try {
        await this.poll(await connect());
        failures = 0;
      } catch (error) {
        if (this.isStopped) return;
        this.isConnected = false;
        await this.report(error as Error);
        await this.backOff(++failures, error);
      }
    }
  }

  private async poll(telegram: Telegram): Promise<void> {
    const { id } = this.bot;
    const position = await this.leases.position(id);
    if (!position) return this.stop();
    // The first poll does not wait, so that the bot's state is known at once.
    const from = { offset: position.offset ?? undefined, timeout: this.isConnected ? LONG_POLL_SECONDS : 0 };
    const updates = await telegram.updates(from, this.polling.signal);
    if (!this.isConnected) await this.resume(telegram);
    this.isConnected = true;
    for (const update of updates) {
      if (this.isStopped || !(await this.leases.advancePast(id, update.id))) return this.stop();
      if (update.message) await this.answer(telegram, update.message);
    }
  }

  private async resume(telegram: Telegram): Promise<void> {
    await this.leases.notePolling(this.bot.id);
    const owed = await this.conversation.owedReply(this.bot);
    if (owed) await this.withRetries(() => telegram.send(owed.accountId, owed.text, this.polling.signal));
  }

  private async answer(telegram: Telegram, message: PrivateMessage): Promise<void> {
    const reply = await this.conversation.answer(this.bot, message);
    const signal = this.isStopped ? AbortSignal.timeout(LAST_REPLY_MS) : this.polling.signal;
    for (const part of splitMessage(reply ?? '')) {
      await this.withRetries(() => telegram.send(message.accountId, part, signal));
    }
  }

  private async withRetries(send: () => Promise<void>): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await send();
      } catch (error) {
        if (this.isStopped || attempt === SEND_ATTEMPTS || !(error as TelegramError).isTemporary) throw error;
        await this.backOff(attempt, error);
      }
    }
  }

  private async report(error: Error): Promise<void> {
    const isForUsers = error instanceof TelegramError || error instanceof Refusal;
    if (!isForUsers) this.logger.error(`Polling bot ${this.bot.id} failed: ${error.message}`);
    await this.leases
      .noteProblem(this.bot.id, isForUsers ? error.message : 'The server failed while polling. Its log says why.')
      .catch((failure: Error) => this.logger.error(failure.message));
  }

  private async backOff(failures: number, error: unknown): Promise<void> {
    const asked = error instanceof TelegramError ? error.retryAfterSeconds : 0;
    const seconds = Math.max(asked, Math.min(2 ** (failures - 1), LONGEST_BACK_OFF_SECONDS));
    // Being stopped only ends the wait early.
    await sleep(seconds * 1000, undefined, { signal: this.polling.signal }).catch(() => undefined);
  }
}
