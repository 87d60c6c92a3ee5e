import { Injectable, Logger } from '@nestjs/common';
import { enterWorkspace, Executor, Refusal, type Principal } from '../../../../core/index.js';
import { Database } from '../../../../platform/index.js';
import { KeysService } from '../../../identity/index.js';
import { delegate } from '../../turns/turns.operations.js';
import { BotEntity } from './bot.entity.js';
import { guessCode, isPairedWith, settleCrashedTurns } from './bots.repository.js';
import { emitBotEvent } from './bots.service.js';
import type { HeldBot } from './leases.repository.js';
import { codeIn, hashCode } from './pairing-code.js';
import type { PrivateMessage } from './telegram.js';

const GREETING = 'You are paired. Each message is one task on your map, so put all that is needed into it.';
const TEXT_ONLY = 'This bot reads text only. Write the task as a message.';
const NO_REPLY = 'The turn ended without a reply. Read the map to see what changed.';
const FAILED = 'The server failed during this task. Read the map to see what changed before you send it again.';
const CRASHED =
  'The server went down during your last task. Read the map to see what changed before you send it again.';

/** Decides a bot's reply to a message. To anyone but its paired account, it says nothing. */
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

  /** Returns, once, the reply that is owed for a task that a crash cut off. */
  async owedReply({ id }: HeldBot): Promise<{ accountId: number; text: string } | undefined> {
    const accountId = await this.database.autocommit((db) => settleCrashedTurns(db, id));
    return accountId === undefined ? undefined : { accountId, text: CRASHED };
  }

  private listensTo({ id }: HeldBot, { accountId }: PrivateMessage): Promise<boolean> {
    return this.database.autocommit((db) => isPairedWith(db, id, accountId));
  }

  private async pair(bot: HeldBot, { accountId, accountName, text = '' }: PrivateMessage): Promise<boolean> {
    const code = codeIn(text);
    if (!code) return false;
    const codeHash = hashCode(code);
    if (!(await this.database.autocommit((db) => guessCode(db, bot.id, accountId, codeHash)))) return false;
    return this.executor.writeAs(enterWorkspace(await this.principalOf(bot)), 'pairBot', async (context) => {
      const paired = { accountId, accountName, codeHash: null, codeExpiresAt: null };
      const { affected } = await context.db.table(BotEntity).update({ id: bot.id, codeHash }, paired);
      if (affected) emitBotEvent(context, 'bot.paired', bot.id);
      return affected === 1;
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
