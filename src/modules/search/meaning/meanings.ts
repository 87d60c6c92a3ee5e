import { Injectable } from '@nestjs/common';
import { count, type Context, type Db, type ItemKind } from '../../../core/index.js';
import type { Corpus } from '../corpus.repository.js';
import { Embedder } from '../embedders/embedder.js';
import { findMeanVectors, findNearest, type NearDocument } from './vectors.repository.js';

/** A query as a vector, or why there is none. */
export type QueryMeaning = { vector: Float32Array } | { failure: string };

/** Embeds queries, and reads the vectors of the current model. */
@Injectable()
export class Meanings {
  constructor(private readonly embedder: Embedder) {}

  /** Calls the model, so call it before the transaction begins. */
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
    return findNearest(db, corpus, this.embedder.model, vector, limit);
  }

  /** Returns one unit vector for each item that has been embedded. The caller checks access. */
  async vectorsOf(
    { db, actor }: Context,
    kind: ItemKind,
    refs: readonly string[],
  ): Promise<{ vectors: Map<string, Float32Array> | null; notice?: string }> {
    const { model } = this.embedder;
    const vectors =
      model === null
        ? new Map<string, Float32Array>()
        : await findMeanVectors(db, actor.workspace.id, kind, refs, model);
    const failure = this.embedder.whyNotReady();
    if (failure && vectors.size === 0)
      return { vectors: null, notice: `Meaning was not measured, because ${failure}.` };
    const missing = refs.length - vectors.size;
    return { vectors, notice: missing > 0 ? notYetEmbedded(missing) : undefined };
  }
}

export function notYetEmbedded(items: number): string {
  return `Meaning is not yet known for ${count(items, 'item')}, which the model has still to read.`;
}
