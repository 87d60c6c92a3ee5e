import { Injectable, Logger } from '@nestjs/common';
import type { BeforeApplicationShutdown, OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import { EventFeed } from '../../../../core/index.js';
import { BackgroundTask, Settings, Vault } from '../../../../platform/index.js';
import { BotConversation } from './bot-conversation.js';
import { BotLeases, RENEW_EVERY_MS } from './bot-leases.js';
import { BotPoller } from './bot-poller.js';
import type { HeldBot } from './leases.repository.js';
import { Telegram } from './telegram.js';

const STARTS_OR_ENDS_A_BOT = new Set(['bot.created', 'key.revoked', 'member.removed', 'board.deleted']);

/** Keeps one poller running for each bot whose lease this process holds. */
@Injectable()
export class BotSupervisor implements OnApplicationBootstrap, OnModuleDestroy, BeforeApplicationShutdown {
  private readonly logger = new Logger(BotSupervisor.name);
  private readonly pollers = new Map<string, BotPoller>();
  private readonly sweeping = new BackgroundTask(BotSupervisor.name, () => this.sweep(), RENEW_EVERY_MS);
  private held: HeldBot[] = [];

  constructor(
    private readonly conversation: BotConversation,
    private readonly feed: EventFeed,
    private readonly leases: BotLeases,
    private readonly settings: Settings,
    private readonly vault: Vault,
  ) {}

  onApplicationBootstrap(): void {
    this.feed.listen(({ type }) => {
      if (STARTS_OR_ENDS_A_BOT.has(type)) this.sweeping.soon();
    });
    this.sweeping.soon();
  }

  /** Does not wait for the pollers: one may be in a turn, which the executor's own hook has yet to end. */
  async onModuleDestroy(): Promise<void> {
    await this.sweeping.stop();
    for (const poller of this.pollers.values()) poller.stop();
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([...this.pollers.values()].map((poller) => poller.finished));
    await Promise.all(this.held.map(({ id }) => this.leases.release(id))).catch((error: Error) =>
      this.logger.warn(`The bots' leases are left to lapse: ${error.message}`),
    );
  }

  private async sweep(): Promise<void> {
    this.held = await this.leases.renew();
    const heldIds = new Set(this.held.map((bot) => bot.id));
    for (const [id, poller] of this.pollers) if (!heldIds.has(id)) poller.stop();
    for (const bot of this.held) if (!this.pollers.has(bot.id)) this.start(bot);
  }

  private start(bot: HeldBot): void {
    const connect = (): Promise<Telegram> =>
      Telegram.connect(this.settings.telegramUrl, this.vault.open(bot.sealedToken, "The bot's token"));
    const poller = new BotPoller(bot, this.leases, this.conversation, connect);
    this.pollers.set(bot.id, poller);
    void poller.finished.then(() => this.pollers.delete(bot.id));
  }
}
