import { createHash } from 'node:crypto';
import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Refusal, type Attempt, type Db, type ReplyStore } from '../../core/index.js';
import { BackgroundTask } from '../background-task.js';
import { Database } from '../database/database.js';

const EXPIRED = `idempotent_replies.created_at < now() - interval '24 hours'`;
const PRUNE_EVERY_MS = 60 * 60 * 1000;

@Injectable()
export class StoredReplies implements ReplyStore, OnModuleInit, BeforeApplicationShutdown {
  private readonly pruning = new BackgroundTask(
    StoredReplies.name,
    () => this.database.autocommit((db) => db.rows(`DELETE FROM idempotent_replies WHERE ${EXPIRED}`)),
    PRUNE_EVERY_MS,
  );

  constructor(private readonly database: Database) {}

  onModuleInit(): void {
    this.pruning.soon();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.pruning.stop();
  }

  async reserve(db: Db, { callerId, idempotencyKey, request }: Attempt): Promise<{ reply: unknown } | undefined> {
    const fingerprint = createHash('sha256').update(JSON.stringify(request)).digest('base64url');
    // A twin that is still running holds the row, so this waits for its outcome.
    const reserved = await db.first(
      `INSERT INTO idempotent_replies (caller_id, idempotency_key, fingerprint) VALUES ($1, $2, $3)
       ON CONFLICT (caller_id, idempotency_key) DO UPDATE SET fingerprint = $3, created_at = now() WHERE ${EXPIRED}
       RETURNING true AS reserved`,
      [callerId, idempotencyKey, fingerprint],
    );
    if (reserved) return undefined;
    const earlier = await db.one<{ fingerprint: string; reply: unknown }>(
      'SELECT fingerprint, reply FROM idempotent_replies WHERE caller_id = $1 AND idempotency_key = $2',
      [callerId, idempotencyKey],
    );
    if (earlier.fingerprint === fingerprint) return earlier;
    throw new Refusal('conflict', 'This Idempotency-Key was already used with other input. Send a new one.');
  }

  async keep(db: Db, { callerId, idempotencyKey }: Attempt, reply: unknown): Promise<void> {
    await db.rows('UPDATE idempotent_replies SET reply = $3 WHERE caller_id = $1 AND idempotency_key = $2', [
      callerId,
      idempotencyKey,
      JSON.stringify(reply),
    ]);
  }
}
