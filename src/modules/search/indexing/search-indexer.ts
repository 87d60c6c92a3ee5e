import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import { EventFeed, type Actor, type Db } from '../../../core/index.js';
import { BackgroundTask, Database } from '../../../platform/index.js';
import { digestOf } from '../digest.js';
import { EmbeddingQueue } from '../meaning/embedding-queue.js';
import { SearchSources } from '../sources.js';
import {
  addPostings,
  deleteDocuments,
  findBacklog,
  findIndexed,
  lastPendingId,
  removePostings,
  takePending,
  upsertDocuments,
  type PendingRange,
} from './index.repository.js';

// Each batch holds the embedded database's one connection, so they are kept to about a tenth of a second.
const READ_BATCH = 200;
const POST_BATCH = 50;
/** Indexing waits this long, so that a burst of edits to one item is indexed once. */
const DEBOUNCE_MS = 300;
const POLL_MS = 10_000;

/** Brings the index up to date: in the background, and at once for whoever is about to search. */
@Injectable()
export class SearchIndexer implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly task = new BackgroundTask(SearchIndexer.name, () => this.indexNextBatch(), POLL_MS);

  constructor(
    private readonly database: Database,
    private readonly sources: SearchSources,
    private readonly embeddings: EmbeddingQueue,
    private readonly feed: EventFeed,
  ) {}

  onApplicationBootstrap(): void {
    this.feed.listen(() => this.task.soon(DEBOUNCE_MS));
    this.task.soon();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.task.stop();
  }

  /** Indexes what was committed in the actor's workspace before the call. Later writes cannot prolong it. */
  async catchUp({ workspace }: Actor): Promise<void> {
    const lastId = await this.database.autocommit((db) => lastPendingId(db, workspace.id));
    if (lastId === null) return;
    const range = { workspaceId: workspace.id, lastId };
    let indexed = READ_BATCH;
    while (indexed === READ_BATCH) indexed = await this.locked((db) => this.indexPending(db, range));
  }

  /** Only a full batch is followed at once by the next, so a steady trickle of writes is still indexed in batches. */
  private async indexNextBatch(): Promise<void> {
    const { pending, unposted } = await this.database.autocommit(findBacklog);
    if (!pending && !unposted) return;
    // Reading comes first, since a search has to wait for that and not for posting.
    const isBehind = await this.locked(
      async (db) => (await this.indexPending(db)) === READ_BATCH || (await addPostings(db, POST_BATCH)) === POST_BATCH,
    );
    if (isBehind) this.task.soon();
  }

  private locked<T>(work: (db: Db) => Promise<T>): Promise<T> {
    return this.database.write(async (db) => {
      await db.lock('search index');
      return work(db);
    });
  }

  /** Entries leave the queue before the text is read, so a write in between adds an entry of its own. */
  private async indexPending(db: Db, range?: PendingRange): Promise<number> {
    const entries = await takePending(db, READ_BATCH, range);
    const names = [...new Map(entries.map((name) => [JSON.stringify(name), name])).values()];
    const [documents, indexed] = [await this.sources.load(db, names), await findIndexed(db, names)];
    const changed = names
      .map((name, index) => ({ name, document: documents[index], ...indexed[index]! }))
      .filter(({ document, digest }) => (document ? digestOf(document) : null) !== digest);

    const outdated = changed.flatMap(({ id }) => id ?? []);
    const deleted = changed.flatMap(({ id, document }) => (document ? [] : id!));
    const current = changed.flatMap(({ name, document }) => (document ? { ...name, ...document } : []));
    await removePostings(db, outdated);
    await deleteDocuments(db, deleted);
    await upsertDocuments(db, current);
    if (changed.length > 0) this.embeddings.wake();
    return entries.length;
  }
}
