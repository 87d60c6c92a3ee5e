import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database } from '../../../../platform/index.js';
import { eraseEndedTokens, IS_LIVE } from './bot-rows.js';

const LEASE_SECONDS = 40;
export const RENEW_EVERY_MS = 10_000;

const HELD = 'bot_id = $1 AND holder = $2 AND leased_until > now()';

// Rows are locked in one order, so that processes which renew at the same moment cannot deadlock.
const RENEW = `
  WITH free AS (
    SELECT bot.id, bot.key_id, bot.sealed_token FROM bot_leases l JOIN bots bot ON bot.id = l.bot_id
    WHERE (l.holder = $1 OR l.leased_until < now()) AND ${IS_LIVE} ORDER BY bot.id FOR UPDATE OF l
  )
  UPDATE bot_leases SET holder = $1, leased_until = now() + make_interval(secs => ${LEASE_SECONDS})
  FROM free WHERE bot_id = free.id RETURNING free.*`;

export interface HeldBot {
  id: string;
  keyId: string;
  sealedToken: string;
}

/** This process's right to poll bots, of which Telegram allows one at a time, and its place in their updates. */
@Injectable()
export class BotLeases {
  private readonly holder = randomUUID();

  constructor(private readonly database: Database) {}

  /** Extends the leases of this process, takes those that nobody holds, and returns all of their bots. */
  renew(): Promise<HeldBot[]> {
    return this.database.autocommit(async (db) => {
      await eraseEndedTokens(db);
      return db.rows(RENEW, [this.holder]);
    });
  }

  async release(botId: string): Promise<void> {
    await this.change(botId, `holder = NULL, leased_until = '-infinity', state = 'starting'`);
  }

  /**
   * Where to poll from, or undefined once the lease is lost. An old offset is left out: Telegram keeps updates for a
   * day, and after a quiet week numbers them from a random start, which may be lower.
   */
  position(botId: string): Promise<{ offset: number | null } | undefined> {
    const offset = `CASE WHEN last_update_at > now() - interval '2 days' THEN next_update END`;
    const sql = `SELECT ${offset} AS "offset" FROM bot_leases WHERE ${HELD}`;
    return this.database.autocommit((db) => db.first(sql, [botId, this.holder]));
  }

  /** Moves past an update before it is acted on, so that a crash cannot run it twice. False once the lease is lost. */
  take(botId: string, updateId: number): Promise<boolean> {
    return this.change(botId, 'next_update = $3, last_update_at = now()', [updateId + 1]);
  }

  async notePolling(botId: string): Promise<void> {
    await this.change(botId, `state = 'polling'`);
  }

  async noteProblem(botId: string, problem: string): Promise<void> {
    await this.change(botId, `state = 'retrying', last_problem = $3, last_problem_at = now()`, [problem]);
  }

  private async change(botId: string, assignments: string, values: unknown[] = []): Promise<boolean> {
    const sql = `UPDATE bot_leases SET ${assignments} WHERE ${HELD} RETURNING bot_id`;
    return (await this.database.autocommit((db) => db.first(sql, [botId, this.holder, ...values]))) !== undefined;
  }
}
