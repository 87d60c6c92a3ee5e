import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { EventFeed, prepared, type Actor, type Db } from '../../../core/index.js';
import { BackgroundTask, Database } from '../../../platform/index.js';
import { digestOf } from '../digest.js';
import { EmbeddingQueue } from '../meaning/embedding-queue.js';
import { SearchSources, type DocumentName } from '../sources.js';
import { findIndexed, post, store, withdraw } from './index-rows.js';

// Each batch holds the embedded database's one connection, so they are kept to about a tenth of a second.
const READ_BATCH = 200;
const POST_BATCH = 50;
/** Lets a burst of edits to one item be indexed once. */
const SETTLE_MS = 300;
const POLL_MS = 10_000;

// By `min`, which goes straight to an index where EXISTS may hope for an early match in the table.
const BACKLOG = `SELECT (SELECT min(id) FROM search_pending) IS NOT NULL AS pending,
                        (SELECT min(scope) FROM search_documents WHERE NOT posted) IS NOT NULL AS unposted`;

/** Brings the index up to date: in the background, and at once for whoever is about to search. */
@Injectable()
export class SearchIndexer implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly task = new BackgroundTask(SearchIndexer.name, () => this.advance(), POLL_MS);

  constructor(
    private readonly database: Database,
    private readonly sources: SearchSources,
    private readonly embeddings: EmbeddingQueue,
    private readonly feed: EventFeed,
  ) {}

  onApplicationBootstrap(): void {
    this.feed.listen(() => this.task.soon(SETTLE_MS));
    this.task.soon();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.task.stop();
  }

  /** Indexes all that had been committed in the actor's workspace when it was called, and no later flood. */
  async catchUp({ workspace }: Actor): Promise<void> {
    const { last } = await this.database.autocommit((db) =>
      db.one<{ last: number | null }>(prepared('SELECT max(id) AS last FROM search_pending WHERE workspace_id = $1'), [
        workspace.id,
      ]),
    );
    if (last === null) return;
    let indexed = READ_BATCH;
    while (indexed === READ_BATCH)
      indexed = await this.locked((db) =>
        this.indexPending(db, 'workspace_id = $1 AND id <= $2', [workspace.id, last]),
      );
  }

  /** Only a full batch is followed at once by the next, so a steady trickle of writes is still indexed in batches. */
  private async advance(): Promise<void> {
    const { pending, unposted } = await this.database.autocommit((db) =>
      db.one<{ pending: boolean; unposted: boolean }>(BACKLOG),
    );
    if (!pending && !unposted) return;
    // Reading comes first, since a search has to wait for that and not for posting.
    const isBehind = await this.locked(
      async (db) =>
        (await this.indexPending(db, 'true', [])) === READ_BATCH || (await post(db, POST_BATCH)) === POST_BATCH,
    );
    if (isBehind) this.task.soon();
  }

  private locked<T>(work: (db: Db) => Promise<T>): Promise<T> {
    return this.database.write(async (db) => {
      await db.lock('search index');
      return work(db);
    });
  }

  /** The marks are taken before the text is read, so a write in between leaves a mark of its own. */
  private async indexPending(db: Db, condition: string, parameters: unknown[]): Promise<number> {
    const marks = await db.rows<DocumentName>(
      `DELETE FROM search_pending WHERE id = ANY(ARRAY(SELECT id FROM search_pending WHERE ${condition} ORDER BY id LIMIT ${READ_BATCH}))
       RETURNING workspace_id, kind, ref`,
      parameters,
    );
    const names = [...new Map(marks.map((name) => [JSON.stringify(name), name])).values()];
    const [documents, indexed] = [await this.sources.load(db, names), await findIndexed(db, names)];
    const changed = names
      .map((name, index) => ({ name, document: documents[index], was: indexed[index]! }))
      .filter(({ document, was }) => (document && digestOf(document)) !== (was.id === null ? undefined : was.digest));

    await withdraw(
      db,
      changed.flatMap(({ was }) => was.id ?? []),
    );
    await db.rows('DELETE FROM search_documents WHERE id = ANY($1)', [
      changed.filter(({ document }) => !document).map(({ was }) => was.id),
    ]);
    await store(
      db,
      changed.flatMap(({ name, document }) => (document ? { ...name, ...document } : [])),
    );
    if (changed.length > 0) this.embeddings.wake();
    return marks.length;
  }
}
