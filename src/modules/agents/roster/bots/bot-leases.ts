import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { NOW } from '../../../../core/index.js';
import { Database } from '../../../../platform/index.js';
import { eraseEndedTokens } from './bots.repository.js';
import { heldPosition, RELEASED, renewLeases, updateHeldLease } from './leases.repository.js';
import type { HeldBot, LeaseChanges } from './leases.repository.js';

const LEASE_SECONDS = 40;
export const RENEW_EVERY_MS = 10_000;

/** Telegram lets one program at a time poll a bot, so a process polls only the bots whose leases it holds. */
@Injectable()
export class BotLeases {
  private readonly holder = randomUUID();

  constructor(private readonly database: Database) {}

  /** Extends the leases of this process, takes those that nobody holds, and returns all of their bots. */
  renew(): Promise<HeldBot[]> {
    return this.database.autocommit(async (db) => {
      await eraseEndedTokens(db);
      return renewLeases(db, this.holder, LEASE_SECONDS);
    });
  }

  async release(botId: string): Promise<void> {
    await this.change(botId, RELEASED);
  }

  /** Returns where to poll from, or undefined once the lease is lost. */
  position(botId: string): Promise<{ offset: number | null } | undefined> {
    return this.database.autocommit((db) => heldPosition(db, botId, this.holder));
  }

  /** Moves past an update before it is acted on, so that a crash cannot run it twice. Returns false once the lease is lost. */
  advancePast(botId: string, updateId: number): Promise<boolean> {
    return this.change(botId, { nextUpdate: updateId + 1, lastUpdateAt: NOW });
  }

  async notePolling(botId: string): Promise<void> {
    await this.change(botId, { state: 'polling' });
  }

  async noteProblem(botId: string, problem: string): Promise<void> {
    await this.change(botId, { state: 'retrying', lastProblem: problem, lastProblemAt: NOW });
  }

  private change(botId: string, changes: LeaseChanges): Promise<boolean> {
    return this.database.autocommit((db) => updateHeldLease(db, botId, this.holder, changes));
  }
}
