// Reads the stored vectors.
import type { ColumnCheck, Db, ItemKind } from '../../../core/index.js';
import { filterValues, IN_CORPUS, type Corpus } from '../corpus.repository.js';

/** How many passages are picked by their sign bits, and then compared exactly. */
const SHORTLIST = 400;
/** Some passage is always nearest. One that is less similar than this counts as unrelated, so a search can find nothing. */
const LEAST_SIMILARITY = 0.2;
const BYTES: ColumnCheck<Buffer> = { accepts: Buffer.isBuffer };

export interface NearDocument {
  document: number;
  /** Where its nearest passage starts. */
  start: number;
}

export function findNearest(
  db: Db,
  corpus: Corpus,
  model: string | null,
  vector: Float32Array,
  limit: number,
): Promise<NearDocument[]> {
  return db.rows(
    { document: Number, start: Number },
    `SELECT document, start FROM (
       SELECT DISTINCT ON (document) document, start, (SELECT embedding <=> $4 FROM search_vectors WHERE passage = id) AS distance
       FROM (
         SELECT id, document, start FROM search_passages WHERE ${IN_CORPUS} AND model = $5 AND length(signs) = $6
         ORDER BY signs <~> binary_quantize($4::vector) LIMIT ${SHORTLIST}
       ) shortlist ORDER BY document, distance
     ) best WHERE distance <= ${1 - LEAST_SIMILARITY} ORDER BY distance, document LIMIT $7`,
    [...filterValues(corpus), `[${vector.join()}]`, model, vector.length, limit],
  );
}

export function countUnembedded(db: Db, { scopes }: Corpus): Promise<number> {
  const sql = 'SELECT count(*) FROM search_documents WHERE embedded_with IS NULL AND scope = ANY($1)';
  return db.value(Number, sql, [scopes]);
}

/** Returns, by ref, the mean of each embedded document's passages as a unit vector. */
export async function findMeanVectors(
  db: Db,
  workspaceId: string,
  kind: ItemKind,
  refs: readonly string[],
  model: string,
): Promise<Map<string, Float32Array>> {
  const rows = await db.rows(
    { ref: String, mean: BYTES },
    `SELECT ref, vector_send(mean) AS mean FROM search_documents d, LATERAL (
       SELECT l2_normalize(avg(embedding)) AS mean FROM search_passages p JOIN search_vectors ON passage = p.id WHERE document = d.id AND model = $4
     ) passages WHERE workspace_id = $1 AND kind = $2 AND ref = ANY($3) AND mean IS NOT NULL`,
    [workspaceId, kind, refs, model],
  );
  return new Map(rows.map(({ ref, mean }) => [ref, readVector(mean)]));
}

/** Reads pgvector's binary form, which takes a tenth of the work of its text: four bytes of header, then big-endian floats. */
function readVector(bytes: Buffer): Float32Array {
  return Float32Array.from({ length: bytes.length / 4 - 1 }, (_, index) => bytes.readFloatBE(4 + 4 * index));
}
