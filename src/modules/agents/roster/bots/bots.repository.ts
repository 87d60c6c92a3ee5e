import type { Context, Db } from '../../../../core/index.js';
import { BOARDS_VIEW } from '../../../boards/index.js';
import { KEYS_VIEW } from '../../../identity/index.js';
import { Bot } from './bots.dto.js';
import { GUESSES_PER_ACCOUNT, GUESSES_PER_CODE } from './pairing-code.js';

/** This holds while the bot `bot` has its token, its key and its map. Removing a member revokes their keys. */
export const IS_LIVE = `(bot.sealed_token IS NOT NULL AND EXISTS (
  SELECT FROM ${KEYS_VIEW} held JOIN ${BOARDS_VIEW} map ON map.id = held.board_id
  WHERE held.id = bot.key_id AND held.revoked_at IS NULL))`;

const OWN_BOTS = `
  SELECT bot.id, k.name, bot.username, k.board_id, bot.key_id, k.created_at, l.last_problem, l.last_problem_at,
    bot.account_id IS NOT NULL AS paired, bot.account_name AS paired_with,
    CASE WHEN bot.code_hash IS NOT NULL AND bot.code_expires_at > now()
          AND cardinality(bot.wrong_guesses) < ${GUESSES_PER_CODE} THEN bot.code_expires_at END AS code_expires_at,
    CASE WHEN NOT ${IS_LIVE} THEN 'ended' WHEN l.leased_until < now() THEN 'starting' ELSE l.state END AS state
  FROM bots bot JOIN ${KEYS_VIEW} k ON k.id = bot.key_id JOIN bot_leases l ON l.bot_id = bot.id
  WHERE k.workspace_id = $1 AND k.user_id = $2`;

/** This holds while the account ($2) may still try the code of the bot ($1). */
const MAY_GUESS = `id = $1 AND code_hash IS NOT NULL AND code_expires_at > now()
  AND cardinality(wrong_guesses) < ${GUESSES_PER_CODE}
  AND cardinality(array_positions(wrong_guesses, $2::bigint)) < ${GUESSES_PER_ACCOUNT}`;

export function ownBots({ db, actor }: Context): Promise<Bot[]> {
  return db.rows(Bot, `${OWN_BOTS} ORDER BY k.seq`, [actor.workspace.id, actor.userId]);
}

export function lockOwnBot({ db, actor }: Context, id: string): Promise<Bot | undefined> {
  return db.first(Bot, `${OWN_BOTS} AND bot.id = $3 FOR UPDATE OF bot`, [actor.workspace.id, actor.userId, id]);
}

export async function isPairedWith(db: Db, id: string, accountId: number): Promise<boolean> {
  return (await db.run(`SELECT FROM bots bot WHERE id = $1 AND account_id = $2 AND ${IS_LIVE}`, [id, accountId])) > 0;
}

/** Returns whether the code is right and the account may still guess. A wrong guess is counted. */
export async function guessCode(db: Db, id: string, accountId: number, codeHash: string): Promise<boolean> {
  const guess = [id, accountId, codeHash];
  await db.run(
    `UPDATE bots SET wrong_guesses = wrong_guesses || $2::bigint WHERE ${MAY_GUESS} AND code_hash <> $3`,
    guess,
  );
  return (await db.run(`SELECT FROM bots bot WHERE ${MAY_GUESS} AND code_hash = $3 AND ${IS_LIVE}`, guess)) > 0;
}

/** Marks as failed the bot's turns whose server went down. Returns the account to tell, if there were any. */
export async function settleCrashedTurns(db: Db, id: string): Promise<number | undefined> {
  const [accountId] = await db.values(
    Number,
    `UPDATE turns t SET outcome = 'failed' FROM bots bot JOIN ${KEYS_VIEW} k ON k.id = bot.key_id
     WHERE bot.id = $1 AND bot.account_id IS NOT NULL AND t.board_id = k.board_id AND t.key_id = k.id
       AND t.outcome IS NULL AND t.alive_until <= now() RETURNING bot.account_id`,
    [id],
  );
  return accountId;
}

/** Keeps no token longer than it is needed, and frees it for a new bot. */
export async function eraseEndedTokens(db: Db): Promise<void> {
  await db.run(
    `UPDATE bots bot SET sealed_token = NULL, code_hash = NULL WHERE sealed_token IS NOT NULL AND NOT ${IS_LIVE}`,
  );
}
