import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { Pruner } from '../jobs/pruner.js';
import { EXPIRED, findPart, storeParts, type Part, type ReplyName } from './kept-replies.repository.js';

/** Keeps the later parts of replies that were too long to send whole, where any instance can give them out. */
@Injectable()
export class KeptReplies {
  constructor(
    private readonly database: Database,
    pruner: Pruner,
  ) {
    pruner.deleteFrom('kept_replies', EXPIRED);
  }

  keep(name: ReplyName, parts: string[]): Promise<void> {
    return this.database.write((db) => storeParts(db, name, parts));
  }

  /** Returns undefined for a reply that is not kept, and a null text for an index past its end. */
  part(name: ReplyName, index: number): Promise<Part | undefined> {
    return this.database.read((db) => findPart(db, name, index));
  }
}
