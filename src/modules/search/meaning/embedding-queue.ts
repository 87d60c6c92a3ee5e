import { Injectable, type BeforeApplicationShutdown, type OnApplicationBootstrap } from '@nestjs/common';
import type { Db } from '../../../core/index.js';
import { BackgroundTask, Database, Jobs, TryAgain, type Enqueue } from '../../../platform/index.js';
import { digestOf, shortDigest } from '../digest.js';
import { Embedder } from '../embedders/embedder.js';
import { SearchSources, type DocumentName } from '../sources.js';
import { cutPassages, type Passage } from './passages.js';

const DOCUMENTS_IN_A_JOB = 16;
/** Jobs are made a few at a time, so that a model that is away does not leave thousands of them failing. */
const MOST_QUEUED = 128;
const IS_QUEUED = `queued_at > now() - interval '10 minutes'`;
const POLL_MS = 2000;
/** By then the transaction that asked has committed. */
const WAKE_MS = 50;

type Queued = DocumentName & { id: number };

interface Embedding {
  id: number;
  digest: string;
  passages: (Passage & { digest: number })[];
}

/** Gets each document embedded by the current model, as jobs. */
@Injectable()
export class EmbeddingQueue implements OnApplicationBootstrap, BeforeApplicationShutdown {
  private readonly planner = new BackgroundTask(EmbeddingQueue.name, () => this.plan(), POLL_MS);
  private readonly enqueue: Enqueue<number[]>;
  private hasCheckedModel = false;

  constructor(
    private readonly database: Database,
    private readonly embedder: Embedder,
    private readonly sources: SearchSources,
    jobs: Jobs,
  ) {
    this.enqueue = jobs.define<number[]>({ name: 'embed', run: (ids, { signal }) => this.embed(ids, signal) });
  }

  onApplicationBootstrap(): void {
    this.wake();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.planner.stop();
  }

  wake(): void {
    if (this.embedder.model !== null) this.planner.soon(WAKE_MS);
  }

  private async plan(): Promise<void> {
    if (!this.hasCheckedModel) {
      await this.database.autocommit((db) =>
        db.rows('UPDATE search_documents SET embedded_with = null, queued_at = null WHERE embedded_with <> $1', [
          this.embedder.model,
        ]),
      );
      this.hasCheckedModel = true;
    }
    if (this.embedder.whyNotReady()) return;
    await this.database.write(async (db) => {
      const picked = await db.rows<{ id: number }>(
        `UPDATE search_documents SET queued_at = now() WHERE id = ANY(ARRAY(
           SELECT id FROM search_documents WHERE embedded_with IS NULL AND (${IS_QUEUED}) IS NOT TRUE ORDER BY queued_at NULLS FIRST
           LIMIT greatest(0, ${MOST_QUEUED} - (SELECT count(*) FROM search_documents WHERE embedded_with IS NULL AND ${IS_QUEUED}))
           FOR UPDATE SKIP LOCKED)) RETURNING id`,
      );
      const ids = picked.map((row) => row.id);
      const batches = Array.from({ length: Math.ceil(ids.length / DOCUMENTS_IN_A_JOB) }, () =>
        ids.splice(0, DOCUMENTS_IN_A_JOB),
      );
      await this.enqueue(db, batches);
    });
  }

  private async embed(ids: number[], signal: AbortSignal): Promise<void> {
    const { model } = this.embedder;
    if (model === null) return;
    const { embeddings, vectors } = await this.database.read((db) => this.gather(db, ids, model));
    const unseen = new Map(
      embeddings
        .flatMap(({ passages }) => passages)
        .filter(({ digest }) => !vectors.has(digest))
        .map(({ digest, text }) => [digest, text]),
    );
    const fresh =
      unseen.size === 0
        ? []
        : await this.embedder
            .embed([...unseen.values()], { signal })
            .catch((error: Error) => Promise.reject(new TryAgain(error.message)));
    [...unseen.keys()].forEach((digest, index) => vectors.set(digest, `[${fresh[index]!.join()}]`));
    await this.database.write((db) => save(db, embeddings, vectors, model));
    this.wake();
  }

  /** The passages to embed, and the vectors that the workspace already has for any of the same text. */
  private async gather(
    db: Db,
    ids: number[],
    model: string,
  ): Promise<{ embeddings: Embedding[]; vectors: Map<number, string> }> {
    const queued = await db.rows<Queued>(
      'SELECT id, workspace_id, kind, ref FROM search_documents WHERE id = ANY($1) AND embedded_with IS NULL',
      [ids],
    );
    const documents = await this.sources.load(db, queued);
    const embeddings = queued.flatMap(({ id, workspaceId }, index) => {
      const document = documents[index];
      if (!document) return [];
      const passages = cutPassages(document.title, document.text).map((passage) => ({
        ...passage,
        digest: shortDigest(workspaceId + passage.text),
      }));
      return { id, digest: digestOf(document), passages };
    });
    const known = await db.rows<{ digest: number; embedding: string }>(
      `SELECT digest, (SELECT embedding::text FROM search_vectors WHERE passage = id) AS embedding
       FROM (SELECT DISTINCT ON (digest) id, digest FROM search_passages WHERE digest = ANY($1) AND model = $2) seen`,
      [embeddings.flatMap(({ passages }) => passages.map((passage) => passage.digest)), model],
    );
    return { embeddings, vectors: new Map(known.map(({ digest, embedding }) => [digest, embedding])) };
  }
}

/** A document whose text has changed meanwhile is passed over: it is in the queue again. */
async function save(db: Db, embeddings: Embedding[], vectors: Map<number, string>, model: string): Promise<void> {
  const current = await db.rows<{ id: number; scope: number }>(
    `UPDATE search_documents SET embedded_with = $3 WHERE id = ANY($1) AND digest = ($2::text[])[array_position($1::int[], id)] RETURNING id, scope`,
    [embeddings.map(({ id }) => id), embeddings.map(({ digest }) => digest), model],
  );
  const rows = current.flatMap(({ id: document, scope }) =>
    embeddings
      .find(({ id }) => id === document)!
      .passages.map(({ start, digest }) => ({ document, scope, start, digest, embedding: vectors.get(digest) })),
  );
  await db.rows('DELETE FROM search_passages WHERE document = ANY($1)', [current.map(({ id }) => id)]);
  await db.rows(
    `WITH sent AS (SELECT * FROM json_to_recordset($1) AS sent (document int, scope int, start int, digest bigint, embedding vector)),
     added AS (
       INSERT INTO search_passages (document, scope, start, digest, model, signs)
       SELECT document, scope, start, digest, $2, binary_quantize(embedding) FROM sent RETURNING id, document, start)
     INSERT INTO search_vectors SELECT id, embedding FROM added JOIN sent USING (document, start)`,
    [JSON.stringify(rows), model],
  );
}
