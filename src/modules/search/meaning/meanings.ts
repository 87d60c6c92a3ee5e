import { Injectable } from '@nestjs/common';
import { count, type Context, type Db } from '../../../core/index.js';
import { filterValues, IN_CORPUS, type Corpus } from '../corpus.js';
import { Embedder } from '../embedders/embedder.js';
import type { ItemKind } from '../../../core/index.js';

const SHORTLIST = 400;
/** Something is always nearest. Below this it is taken to be unrelated, so that a search can find nothing. */
const LEAST_SIMILARITY = 0.2;

/** A query as a vector, or why there is none. */
export type QueryMeaning = { vector: Float32Array } | { failure: string };

export interface NearDocument {
  document: number;
  /** Where its nearest passage starts. */
  start: number;
}

/** What can be asked of the stored vectors. */
@Injectable()
export class Meanings {
  constructor(private readonly embedder: Embedder) {}

  /** Asks the model, so it must come before the transaction. */
  async ofQuery(query: string): Promise<QueryMeaning> {
    const failure = this.embedder.whyNotReady();
    if (failure) return { failure };
    try {
      return { vector: (await this.embedder.embed([query], { urgent: true }))[0]! };
    } catch (error) {
      return { failure: (error as Error).message };
    }
  }

  nearest(db: Db, corpus: Corpus, vector: Float32Array, limit: number): Promise<NearDocument[]> {
    return db.rows(
      `SELECT document, start FROM (
         SELECT DISTINCT ON (document) document, start, (SELECT embedding <=> $4 FROM search_vectors WHERE passage = id) AS distance
         FROM (
           SELECT id, document, start FROM search_passages WHERE ${IN_CORPUS} AND model = $5 AND length(signs) = $6
           ORDER BY signs <~> binary_quantize($4::vector) LIMIT ${SHORTLIST}
         ) shortlist ORDER BY document, distance
       ) best WHERE distance <= ${1 - LEAST_SIMILARITY} ORDER BY distance, document LIMIT $7`,
      [...filterValues(corpus), `[${vector.join()}]`, this.embedder.model, vector.length, limit],
    );
  }

  async countUnembedded(db: Db, { scopes }: Corpus): Promise<number> {
    const sql = 'SELECT count(*) AS total FROM search_documents WHERE embedded_with IS NULL AND scope = ANY($1)';
    return (await db.one<{ total: number }>(sql, [scopes])).total;
  }

  /** One unit vector for each item that has been embedded: the mean of its passages. The caller checks access. */
  async vectorsOf(
    { db, actor }: Context,
    kind: ItemKind,
    refs: readonly string[],
  ): Promise<{ vectors: Map<string, Float32Array> | null; notice?: string }> {
    const { model } = this.embedder;
    const rows = await db.rows<{ ref: string; mean: Buffer }>(
      `SELECT ref, vector_send(mean) AS mean FROM search_documents d, LATERAL (
         SELECT l2_normalize(avg(embedding)) AS mean FROM search_passages p JOIN search_vectors ON passage = p.id WHERE document = d.id AND model = $4
       ) passages WHERE workspace_id = $1 AND kind = $2 AND ref = ANY($3) AND mean IS NOT NULL`,
      [actor.workspace.id, kind, model === null ? [] : refs, model],
    );
    const failure = this.embedder.whyNotReady();
    if (failure && rows.length === 0) return { vectors: null, notice: `Meaning was not measured, because ${failure}.` };
    const missing = refs.length - rows.length;
    return {
      vectors: new Map(rows.map(({ ref, mean }) => [ref, readVector(mean)])),
      notice: missing > 0 ? notYetEmbedded(missing) : undefined,
    };
  }
}

export function notYetEmbedded(items: number): string {
  return `Meaning is not yet known for ${count(items, 'item')}, which the model has still to read.`;
}

/** pgvector's binary form, a tenth the work of its text: four bytes of header, then big-endian floats. */
function readVector(bytes: Buffer): Float32Array {
  return Float32Array.from({ length: bytes.length / 4 - 1 }, (_, index) => bytes.readFloatBE(4 + 4 * index));
}
