// Tracks which documents have been embedded, and stores their vectors. A vector travels as pgvector's text.
import type { Db } from '../../../core/index.js';
import type { IndexedDocument } from '../corpus.repository.js';
import { DOCUMENT_NAME } from '../sources.js';
import type { Passage } from './passages.js';

const IS_QUEUED = `queued_at > now() - interval '10 minutes'`;

export interface Embedding {
  id: number;
  digest: string;
  passages: (Passage & { digest: number })[];
}

/** Marks as not embedded up to `limit` of the documents that another model embedded, and returns how many. */
export function resetOtherModels(db: Db, model: string | null, limit: number): Promise<number> {
  return db.run(
    `UPDATE search_documents SET embedded_with = null, queued_at = null
     WHERE id = ANY(ARRAY(SELECT id FROM search_documents WHERE embedded_with <> $1 LIMIT $2))`,
    [model, limit],
  );
}

/** Marks documents as queued until `mostQueued` are, and returns the ids that it marked. */
export function markQueued(db: Db, mostQueued: number): Promise<number[]> {
  return db.values(
    Number,
    `UPDATE search_documents SET queued_at = now() WHERE id = ANY(ARRAY(
       SELECT id FROM search_documents WHERE embedded_with IS NULL AND (${IS_QUEUED}) IS NOT TRUE ORDER BY queued_at NULLS FIRST
       LIMIT greatest(0, ${mostQueued} - (SELECT count(*) FROM search_documents WHERE embedded_with IS NULL AND ${IS_QUEUED}))
       FOR UPDATE SKIP LOCKED)) RETURNING id`,
  );
}

export function findUnembedded(db: Db, ids: readonly number[]): Promise<IndexedDocument[]> {
  const sql =
    'SELECT id, workspace_id, kind, ref, words FROM search_documents WHERE id = ANY($1) AND embedded_with IS NULL';
  return db.rows({ ...DOCUMENT_NAME, id: Number, words: Number }, sql, [ids]);
}

/** Returns the vectors that are already stored for passages with these digests. */
export async function findVectorsByDigest(db: Db, digests: number[], model: string): Promise<Map<number, string>> {
  const rows = await db.rows(
    { digest: Number, embedding: String },
    `SELECT digest, (SELECT embedding::text FROM search_vectors WHERE passage = id) AS embedding
     FROM (SELECT DISTINCT ON (digest) id, digest FROM search_passages WHERE digest = ANY($1) AND model = $2) seen`,
    [digests, model],
  );
  return new Map(rows.map(({ digest, embedding }) => [digest, embedding]));
}

/** A document whose text has changed meanwhile is skipped, because it is in the queue again. */
export async function saveEmbeddings(
  db: Db,
  embeddings: Embedding[],
  vectors: Map<number, string>,
  model: string,
): Promise<void> {
  const current = await db.rows(
    { id: Number, scope: Number },
    `UPDATE search_documents SET embedded_with = $3 WHERE id = ANY($1) AND digest = ($2::text[])[array_position($1::int[], id)] RETURNING id, scope`,
    [embeddings.map(({ id }) => id), embeddings.map(({ digest }) => digest), model],
  );
  const rows = current.flatMap(({ id: document, scope }) =>
    embeddings
      .find(({ id }) => id === document)!
      .passages.map(({ start, digest }) => ({ document, scope, start, digest, embedding: vectors.get(digest) })),
  );
  await db.run('DELETE FROM search_passages WHERE document = ANY($1)', [current.map(({ id }) => id)]);
  await db.run(
    `WITH sent AS (SELECT * FROM json_to_recordset($1) AS sent (document int, scope int, start int, digest bigint, embedding vector)),
     added AS (
       INSERT INTO search_passages (document, scope, start, digest, model, signs)
       SELECT document, scope, start, digest, $2, binary_quantize(embedding) FROM sent RETURNING id, document, start)
     INSERT INTO search_vectors SELECT id, embedding FROM added JOIN sent USING (document, start)`,
    [JSON.stringify(rows), model],
  );
}
