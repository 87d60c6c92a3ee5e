import { Injectable, Logger } from '@nestjs/common';
import { enterWorkspace, Executor, Refusal, type Principal } from '../../../../core/index.js';
import { Database } from '../../../../platform/index.js';
import { KeysService } from '../../../identity/index.js';
import { delegate } from '../../turns/turns.operations.js';
import type { HeldBot } from './bot-leases.js';
import { IS_LIVE } from './bot-rows.js';
import { announce } from './bots.service.js';
import { codeIn, GUESSES_PER_ACCOUNT, GUESSES_PER_CODE, hashCode } from './pairing-code.js';
import type { PrivateMessage } from './telegram.js';

const GREETING = 'You are paired. Each message is one task on your map, so put all that is needed into it.';
const TEXT_ONLY = 'This bot reads text only. Write the task as a message.';
const NO_REPLY = 'The turn ended without a reply. Read the map to see what changed.';
const FAILED = 'The server failed during this task. Read the map to see what changed before you send it again.';

/** Whether the account ($2) may still try the code of the bot ($1). */
const MAY_GUESS = `id = $1 AND code_hash IS NOT NULL AND code_expires_at > now()
  AND cardinality(wrong_guesses) < ${GUESSES_PER_CODE}
  AND cardinality(array_positions(wrong_guesses, $2::bigint)) < ${GUESSES_PER_ACCOUNT}`;

/** What a bot says to a message. To anyone but its paired account, it says nothing. */
@Injectable()
export class BotConversation {
  private readonly logger = new Logger(BotConversation.name);

  constructor(
    private readonly database: Database,
    private readonly executor: Executor,
    private readonly keys: KeysService,
  ) {}

  async answer(bot: HeldBot, message: PrivateMessage): Promise<string | undefined> {
    if (!(await this.listensTo(bot, message))) return (await this.pair(bot, message)) ? GREETING : undefined;
    if (!message.text) return TEXT_ONLY;
    if (/^\/(start|help)(\s|$)/.test(message.text)) return GREETING;
    const reply = await this.runTurn(bot, message.text);
    // A turn takes minutes, in which the account may have been unpaired.
    return (await this.listensTo(bot, message)) ? reply : undefined;
  }

  private async listensTo({ id }: HeldBot, { accountId }: PrivateMessage): Promise<boolean> {
    const sql = `SELECT FROM bots bot WHERE id = $1 AND account_id = $2 AND ${IS_LIVE}`;
    return (await this.database.autocommit((db) => db.first(sql, [id, accountId]))) !== undefined;
  }

  private async pair(bot: HeldBot, { accountId, accountName, text = '' }: PrivateMessage): Promise<boolean> {
    const code = codeIn(text);
    if (!code) return false;
    const guess = [bot.id, accountId, hashCode(code)];
    const isRight = await this.database.autocommit(async (db) => {
      await db.rows(
        `UPDATE bots SET wrong_guesses = wrong_guesses || $2::bigint WHERE ${MAY_GUESS} AND code_hash <> $3`,
        guess,
      );
      return db.first(`SELECT FROM bots bot WHERE ${MAY_GUESS} AND code_hash = $3 AND ${IS_LIVE}`, guess);
    });
    if (!isRight) return false;
    return this.executor.writeAs(enterWorkspace(await this.principalOf(bot)), 'pairBot', async (context) => {
      const paired = await context.db.first(
        `UPDATE bots SET account_id = $2, account_name = $4, code_hash = NULL, code_expires_at = NULL
         WHERE id = $1 AND code_hash = $3 RETURNING id`,
        [...guess, accountName],
      );
      if (paired) announce(context, 'bot.paired', bot.id);
      return paired !== undefined;
    });
  }

  private async runTurn(bot: HeldBot, task: string): Promise<string> {
    try {
      const principal = await this.principalOf(bot);
      const input = { board: principal.key.boardId, task };
      const { reply } = await this.executor.execute(delegate, { principal, input });
      return reply.trim() || NO_REPLY;
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      this.logger.error(`A turn of bot ${bot.id} failed: ${(error as Error).message}`);
      return FAILED;
    }
  }

  private principalOf({ keyId }: HeldBot): Promise<Principal> {
    return this.database.autocommit((db) => this.keys.principalOf(db, keyId));
  }
}
