import { Injectable } from '@nestjs/common';
import { count, Refusal } from '../core/index.js';
import { Database } from './database/database.js';
import { Pruner } from './jobs/pruner.js';

const WINDOW = `interval '15 minutes'`;

/** Counts attempts by callers who have no key yet. It is in the database, so that it holds across servers and restarts. */
@Injectable()
export class Throttle {
  constructor(
    private readonly database: Database,
    pruner: Pruner,
  ) {
    pruner.deleteFrom('attempts', 'resets_at < now()');
  }

  /** Counts first, so that attempts sent at once cannot all slip under the limit. */
  async attempt(id: string, most: number): Promise<void> {
    const { tries, minutes } = await this.database.autocommit((db) =>
      db.one<{ tries: number; minutes: number }>(
        `INSERT INTO attempts AS a VALUES ($1, 1, now() + ${WINDOW}) ON CONFLICT (id) DO UPDATE SET
           tries = CASE WHEN a.resets_at > now() THEN a.tries + 1 ELSE 1 END,
           resets_at = CASE WHEN a.resets_at > now() THEN a.resets_at ELSE excluded.resets_at END
         RETURNING tries, ceil(extract(epoch FROM resets_at - now()) / 60)::integer AS minutes`,
        [id],
      ),
    );
    if (tries > most) throw new Refusal('rate_limited', `Too many attempts. Try again in ${count(minutes, 'minute')}.`);
  }

  /** Takes back an attempt that turned out well. */
  async forgive(id: string): Promise<void> {
    await this.database.autocommit((db) => db.rows('UPDATE attempts SET tries = tries - 1 WHERE id = $1', [id]));
  }
}
