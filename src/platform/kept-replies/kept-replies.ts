import { Injectable } from '@nestjs/common';
import { ConnectionShares, enterWorkspace, type Principal } from '../../core/index.js';
import { Database } from '../database/database.js';
import { Pruner } from '../jobs/pruner.js';
import { EXPIRED, findPart, storeParts, type Part } from './kept-replies.repository.js';

/** Keeps the later parts of replies that were too long to send whole, where any instance can give them out. */
@Injectable()
export class KeptReplies {
  constructor(
    private readonly database: Database,
    private readonly shares: ConnectionShares,
    pruner: Pruner,
  ) {
    pruner.deleteFrom('kept_replies', EXPIRED);
  }

  keep(principal: Principal, id: string, parts: string[]): Promise<void> {
    const name = { keyId: principal.key.id, id };
    return this.inTurn(principal, () => this.database.write((db) => storeParts(db, name, parts)));
  }

  /** Returns undefined for a reply that is not kept, and a null text for an index past its end. */
  part(principal: Principal, id: string, index: number): Promise<Part | undefined> {
    const name = { keyId: principal.key.id, id };
    return this.inTurn(principal, () => this.database.read((db) => findPart(db, name, index)));
  }

  /** Keeping a reply also takes a place among the reads, since those of writes may all be waiting for a lock. */
  private inTurn<T>(principal: Principal, work: () => Promise<T>): Promise<T> {
    return this.shares.read(enterWorkspace(principal), work);
  }
}
