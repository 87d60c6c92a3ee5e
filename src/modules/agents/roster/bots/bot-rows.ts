import type { Db } from '../../../../core/index.js';

/** Whether the bot `bot` still has its token, its key and its map. Removing a member revokes their keys. */
export const IS_LIVE = `(bot.sealed_token IS NOT NULL AND EXISTS (
  SELECT FROM keys held JOIN boards map ON map.id = held.board_id WHERE held.id = bot.key_id AND held.revoked_at IS NULL))`;

/** Keeps no token longer than it is needed, and frees it for a new bot. */
export async function eraseEndedTokens(db: Db): Promise<void> {
  await db.rows(
    `UPDATE bots bot SET sealed_token = NULL, code_hash = NULL WHERE sealed_token IS NOT NULL AND NOT ${IS_LIVE}`,
  );
}
