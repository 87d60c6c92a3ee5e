import { Injectable } from '@nestjs/common';
import { count, Refusal } from '../core/index.js';
import { Database } from './database/database.js';
import { Pruner } from './jobs/pruner.js';
import { countAttempt, PRUNE_ATTEMPTS, uncountAttempt } from './throttle.repository.js';

/** Counts attempts by callers who have no key yet. It is in the database, so that it holds across servers and restarts. */
@Injectable()
export class Throttle {
  constructor(
    private readonly database: Database,
    pruner: Pruner,
  ) {
    pruner.repeat(PRUNE_ATTEMPTS);
  }

  /** Counts first, so that attempts sent at once cannot all slip under the limit. */
  async attempt(id: string, most: number): Promise<void> {
    const { tries, minutes } = await this.database.autocommit((db) => countAttempt(db, id));
    if (tries > most) throw new Refusal('rate_limited', `Too many attempts. Try again in ${count(minutes, 'minute')}.`);
  }

  /** Takes back an attempt that turned out well. */
  async forgive(id: string): Promise<void> {
    await this.database.autocommit((db) => uncountAttempt(db, id));
  }
}
