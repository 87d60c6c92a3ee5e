import { Raw } from 'typeorm';
import { columnsOf, nullable, secondsFromNow, type Db, type RowOf, type Values } from '../../../../core/index.js';
import { BotEntity, BotLeaseEntity } from './bot.entity.js';
import { IS_LIVE } from './bots.repository.js';

const HELD_BOT = { ...columnsOf(BotEntity, 'id', 'keyId'), sealedToken: String };

export type HeldBot = RowOf<typeof HELD_BOT>;
export type LeaseChanges = Values<BotLeaseEntity>;

export const RELEASED: LeaseChanges = { holder: null, leasedUntil: () => `'-infinity'`, state: 'starting' };

/** Rows are locked in one order, so that processes which renew at the same moment cannot deadlock. */
export function renewLeases(db: Db, holder: string, seconds: number): Promise<HeldBot[]> {
  return db.rows(
    HELD_BOT,
    `WITH free AS (
       SELECT bot.id, bot.key_id, bot.sealed_token FROM bot_leases l JOIN bots bot ON bot.id = l.bot_id
       WHERE (l.holder = $1 OR l.leased_until < now()) AND ${IS_LIVE} ORDER BY bot.id FOR UPDATE OF l
     )
     UPDATE bot_leases SET holder = $1, leased_until = ${secondsFromNow('$2')} FROM free WHERE bot_id = free.id RETURNING free.*`,
    [holder, seconds],
  );
}

/** An old offset is left out: Telegram keeps updates for a day, and after a quiet week numbers them from a random start. */
export function heldPosition(db: Db, botId: string, holder: string): Promise<{ offset: number | null } | undefined> {
  return db.first(
    { offset: nullable(Number) },
    `SELECT CASE WHEN last_update_at > now() - interval '2 days' THEN next_update END AS "offset"
     FROM bot_leases WHERE bot_id = $1 AND holder = $2 AND leased_until > now()`,
    [botId, holder],
  );
}

/** Returns false, and writes nothing, once the lease is lost. */
export async function updateHeldLease(db: Db, botId: string, holder: string, changes: LeaseChanges): Promise<boolean> {
  const held = { botId, holder, leasedUntil: Raw((column) => `${column} > now()`) };
  return (await db.table(BotLeaseEntity).update(held, changes)).affected === 1;
}
