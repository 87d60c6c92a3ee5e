import { Injectable } from '@nestjs/common';
import { Refusal, type Context } from '../../../../core/index.js';
import { Settings, Vault } from '../../../../platform/index.js';
import { BoardAccess } from '../../../boards/index.js';
import { KeysService } from '../../../identity/index.js';
import { eraseEndedTokens, IS_LIVE } from './bot-rows.js';
import type { Bot, BotList, BotWithCode, CreateBotInput } from './bots.dto.js';
import { CODE_MINUTES, GUESSES_PER_CODE, hashCode, newCode } from './pairing-code.js';
import { Telegram, type TelegramError, type BotIdentity } from './telegram.js';

/** Each holds a connection to Telegram open. */
const MAX_BOTS_PER_PERSON = 20;
const IDENTIFY_MS = 10_000;
/** The token becomes part of an address, so nothing else is sent. */
const TOKEN = /^\d+:[\w-]+$/;

const OWN_BOTS = `
  SELECT bot.id, k.name, bot.username, k.board_id, bot.key_id, k.created_at, l.last_problem, l.last_problem_at,
    bot.account_id IS NOT NULL AS paired, bot.account_name AS paired_with,
    CASE WHEN bot.code_hash IS NOT NULL AND bot.code_expires_at > now()
          AND cardinality(bot.wrong_guesses) < ${GUESSES_PER_CODE} THEN bot.code_expires_at END AS code_expires_at,
    CASE WHEN NOT ${IS_LIVE} THEN 'ended' WHEN l.leased_until < now() THEN 'starting' ELSE l.state END AS state
  FROM bots bot JOIN keys k ON k.id = bot.key_id JOIN bot_leases l ON l.bot_id = bot.id
  WHERE k.workspace_id = $1 AND k.user_id = $2`;

@Injectable()
export class BotsService {
  constructor(
    private readonly access: BoardAccess,
    private readonly keys: KeysService,
    private readonly settings: Settings,
    private readonly vault: Vault,
  ) {}

  async list({ db, actor }: Context): Promise<BotList> {
    return { bots: await db.rows(`${OWN_BOTS} ORDER BY k.seq`, [actor.workspace.id, actor.userId]) };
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
    const added = await db.first<{ id: string }>(
      `INSERT INTO bots (key_id, telegram_id, username, sealed_token) VALUES ($1, $2, $3, $4)
       ON CONFLICT DO NOTHING RETURNING id`,
      [keyId, telegramId, username, this.vault.seal(input.token)],
    );
    if (!added) {
      throw new Refusal(
        'conflict',
        `\`token\` is for @${username}, which is already in use on this server. Delete that bot, or make another with @BotFather.`,
      );
    }
    await db.rows('INSERT INTO bot_leases (bot_id) VALUES ($1)', [added.id]);
    announce(context, 'bot.created', added.id);
    return this.withNewCode(context, added.id);
  }

  async renewCode(context: Context, id: string): Promise<BotWithCode> {
    if ((await this.lock(context, id)).state === 'ended') {
      throw new Refusal('refused', 'The bot in `id` ended when its key or its map went. Delete it, and add it again.');
    }
    announce(context, 'bot.unpaired', id);
    return this.withNewCode(context, id);
  }

  async delete(context: Context, id: string): Promise<Bot> {
    const bot = await this.lock(context, id);
    await this.keys.revoke(context, bot.keyId);
    await context.db.rows('DELETE FROM bots WHERE id = $1', [id]);
    announce(context, 'bot.deleted', id);
    return { ...bot, state: 'ended', codeExpiresAt: null };
  }

  private async lock({ db, actor }: Context, id: string): Promise<Bot> {
    const sql = `${OWN_BOTS} AND bot.id = $3 FOR UPDATE OF bot`;
    const bot = await db.first<Bot>(sql, [actor.workspace.id, actor.userId, id]);
    if (!bot) throw new Refusal('not_found', `No bot of yours has the \`id\` ${id}. List your bots to find it.`);
    return bot;
  }

  private async withNewCode(context: Context, id: string): Promise<BotWithCode> {
    const pairingCode = newCode();
    await context.db.rows(
      `UPDATE bots SET code_hash = $2, code_expires_at = now() + make_interval(mins => $3), wrong_guesses = '{}',
                       account_id = NULL, account_name = NULL WHERE id = $1`,
      [id, hashCode(pairingCode), CODE_MINUTES],
    );
    return { ...(await this.lock(context, id)), pairingCode };
  }

  private async requireRoom(context: Context): Promise<void> {
    await context.db.lock(`bots:${context.actor.userId}`);
    if ((await this.list(context)).bots.length < MAX_BOTS_PER_PERSON) return;
    throw new Refusal('refused', `Each person may have ${MAX_BOTS_PER_PERSON} bots in a workspace. Delete one first.`);
  }
}

export function announce(context: Context, type: string, botId: string): void {
  context.emitUntyped({ type, subject: `user:${context.actor.userId}`, data: { botId } });
}
