import { Injectable } from '@nestjs/common';
import { Extends, Refusal, secondsFromNow, type Context } from '../../../../core/index.js';
import { Settings, Vault, type Ending } from '../../../../platform/index.js';
import { BoardAccess } from '../../../boards/index.js';
import { AccessEnder, KeysService } from '../../../identity/index.js';
import type { BOT_EVENTS } from '../../agents.events.js';
import { BotEntity, BotLeaseEntity } from './bot.entity.js';
import type { Bot, BotList, BotWithCode, CreateBotInput } from './bots.dto.js';
import { eraseEndedTokens, lockOwnBot, ownBots } from './bots.repository.js';
import { CODE_MINUTES, hashCode, newCode } from './pairing-code.js';
import { Telegram, type TelegramError, type BotIdentity } from './telegram.js';

/** Each holds a connection to Telegram open. */
const MAX_BOTS_PER_PERSON = 20;
const IDENTIFY_MS = 10_000;
/** The token becomes part of an address, so nothing else is sent. */
const TOKEN = /^\d+:[\w-]+$/;

@Injectable()
@Extends(AccessEnder)
export class BotsService implements AccessEnder {
  constructor(
    private readonly access: BoardAccess,
    private readonly keys: KeysService,
    private readonly settings: Settings,
    private readonly vault: Vault,
  ) {}

  async list(context: Context): Promise<BotList> {
    return { bots: await ownBots(context) };
  }

  /** Asks Telegram whose token it is. */
  async identify(token: string): Promise<BotIdentity> {
    if (!TOKEN.test(token)) {
      throw new Refusal('invalid', '`token` must be digits, a colon and a secret. Copy it whole from @BotFather.');
    }
    const telegram = await Telegram.connect(this.settings.telegramUrl, token);
    return telegram.identify(AbortSignal.timeout(IDENTIFY_MS)).catch((error: TelegramError) => {
      if (error.isBadToken) {
        throw new Refusal('refused', 'Telegram does not accept this `token`. Get the current one from @BotFather.');
      }
      throw new Refusal(
        'unavailable',
        "Telegram's Bot API did not answer, so `token` could not be checked. Try again, or check THROUGHLINE_TELEGRAM_URL.",
      );
    });
  }

  async create(context: Context, input: CreateBotInput, { telegramId, username }: BotIdentity): Promise<BotWithCode> {
    const { db } = context;
    const { boardId, name = `@${username}` } = input;
    await this.requireRoom(context);
    await this.access.write(context, { by: 'map', id: boardId, argument: 'boardId' }, 'owner');
    // The key's secret is dropped here, so only this server can ever act with it.
    const { id: keyId } = await this.keys.create(context, {
      name,
      boardId,
      kind: 'assistant',
      readOnly: false,
      toolsets: ['maps', 'agents'],
    });
    await context.unrecorded(() => eraseEndedTokens(db));
    const sealedToken = this.vault.seal(input.token);
    const added = await db.table(BotEntity).insertIfAbsent({ keyId, telegramId, username, sealedToken });
    if (!added) {
      throw new Refusal(
        'conflict',
        `\`token\` is for @${username}, which is already in use on this server. Delete that bot, or make another with @BotFather.`,
      );
    }
    await db.table(BotLeaseEntity).insert({ botId: added.id });
    emitBotEvent(context, 'bot.created', added.id);
    return this.withNewCode(context, added.id);
  }

  async renewCode(context: Context, id: string): Promise<BotWithCode> {
    if ((await this.lock(context, id)).state === 'ended') {
      throw new Refusal('refused', 'The bot in `id` ended when its key or its map went. Delete it, and add it again.');
    }
    emitBotEvent(context, 'bot.unpaired', id);
    return this.withNewCode(context, id);
  }

  async delete(context: Context, id: string): Promise<Bot> {
    const bot = await this.lock(context, id);
    await this.keys.revoke(context, bot.keyId);
    await context.db.table(BotEntity).delete({ id });
    emitBotEvent(context, 'bot.deleted', id);
    return { ...bot, state: 'ended', codeExpiresAt: null };
  }

  async endAgain({ db }: Context, { kind, itemId }: Ending): Promise<void> {
    const unpaired = { accountId: null, accountName: null, codeHash: null, codeExpiresAt: null };
    if (kind === 'pairing') await db.table(BotEntity).update({ id: itemId! }, unpaired);
  }

  private async lock(context: Context, id: string): Promise<Bot> {
    const bot = await lockOwnBot(context, id);
    if (!bot) throw new Refusal('not_found', `No bot of yours has the \`id\` ${id}. List your bots to find it.`);
    return bot;
  }

  private async withNewCode(context: Context, id: string): Promise<BotWithCode> {
    const pairingCode = newCode();
    const code = { codeHash: hashCode(pairingCode), codeExpiresAt: () => secondsFromNow(CODE_MINUTES * 60) };
    await context.db.table(BotEntity).update({ id }, { ...code, wrongGuesses: [], accountId: null, accountName: null });
    return { ...(await this.lock(context, id)), pairingCode };
  }

  private async requireRoom(context: Context): Promise<void> {
    await context.db.lock(`bots:${context.actor.userId}`);
    if ((await this.list(context)).bots.length < MAX_BOTS_PER_PERSON) return;
    throw new Refusal('refused', `Each person may have ${MAX_BOTS_PER_PERSON} bots in a workspace. Delete one first.`);
  }
}

export function emitBotEvent(context: Context, type: keyof typeof BOT_EVENTS, botId: string): void {
  context.emit({ type, subject: `user:${context.actor.userId}`, data: { botId } });
}
