import { Injectable } from '@nestjs/common';
import { oneForEach, type Context, type ItemKind } from '../../core/index.js';
import { findDocumentNames, indexingProgress, resolveCorpus } from './corpus.repository.js';
import { Embedder } from './embedders/embedder.js';
import { fuse } from './fusion.js';
import { rankByKeywords } from './keywords/bm25.repository.js';
import { snippetOf } from './keywords/snippet.js';
import { queryTerms } from './keywords/tokens.js';
import { Meanings, notYetEmbedded, type QueryMeaning } from './meaning/meanings.js';
import { countUnembedded, type NearDocument } from './meaning/vectors.repository.js';
import type { Match, Ranked, SearchInput, SearchResults, SearchStatus } from './search.dto.js';
import { SearchSources, type Reach, type SearchDocument } from './sources.js';

/** Each ranking gives fusion at least this many documents. */
const FUSION_DEPTH = 50;

export interface Question {
  query: string;
  meaning: QueryMeaning;
  limit: number;
}

export type Found = Match & Pick<SearchDocument, 'ref' | 'item' | 'scope'> & { kind: ItemKind };

@Injectable()
export class SearchService {
  constructor(
    private readonly sources: SearchSources,
    private readonly meanings: Meanings,
    private readonly embedder: Embedder,
  ) {}

  meaningOf(query: string): Promise<QueryMeaning> {
    return this.meanings.ofQuery(query);
  }

  async search(context: Context, input: SearchInput, meaning: QueryMeaning): Promise<SearchResults> {
    const { hits, ...ranked } = await this.rank(context, await this.reachOf(context, input), { ...input, meaning });
    return {
      ...ranked,
      hits: hits.map(({ item, kind, title, snippet, scope }) => ({
        item,
        kind,
        title,
        snippet,
        boardId: kind === 'block' ? scope : undefined,
      })),
    };
  }

  /** Searches only within `reaches`. The caller has already checked access to them. */
  async rank(
    context: Context,
    reaches: readonly Reach[],
    { query, meaning, limit }: Question,
  ): Promise<Ranked & { hits: Found[] }> {
    const { db } = context;
    const corpus = await resolveCorpus(context, reaches);
    const terms = queryTerms(query);
    const depth = Math.max(limit, FUSION_DEPTH);
    const byKeyword = await rankByKeywords(db, corpus, terms, depth);
    const near = 'vector' in meaning ? await this.meanings.nearest(db, corpus, meaning.vector, depth) : [];
    const best = fuse([byKeyword, near.map(({ document }) => document)]).slice(0, limit);
    const hits = await this.loadHits(context, best, terms, near);
    if ('failure' in meaning)
      return { mode: 'keyword', hits, notice: `Ranked by keyword only, because ${meaning.failure}.` };
    const unembedded = await countUnembedded(db, corpus);
    return { mode: 'hybrid', hits, notice: unembedded > 0 ? notYetEmbedded(unembedded) : undefined };
  }

  async status(context: Context): Promise<SearchStatus> {
    const corpus = await resolveCorpus(context, await this.reachOf(context, {}));
    const { model } = this.embedder;
    const progress = await indexingProgress(context.db, corpus, model);
    const failure = this.embedder.whyNotReady();
    return {
      items: corpus.documents,
      ...progress,
      model,
      notice: failure && `Searches rank by keyword only, because ${failure}.`,
    };
  }

  private async reachOf(context: Context, { kinds, branch }: Partial<SearchInput>): Promise<Reach[]> {
    const { toolsets } = context.actor.key;
    const reaches: Reach[] = [];
    for (const source of this.sources.all) {
      const isWanted = !kinds?.length || kinds.includes(source.kind);
      if (isWanted && (toolsets?.includes(source.toolset) ?? true))
        reaches.push(await source.reach(context, { branch }));
    }
    return reaches;
  }

  /** The index keeps no text, so a hit's title and snippet are always as they are now. */
  private async loadHits({ db }: Context, ids: number[], terms: string[], near: NearDocument[]): Promise<Found[]> {
    const names = oneForEach(ids, await findDocumentNames(db, ids), (row) => row.id).filter((row) => row !== null);
    const documents = await this.sources.load(db, names);
    return names.flatMap(({ id, kind }, index) => {
      if (!documents[index]) return [];
      const { text, ...document } = documents[index];
      return {
        ...document,
        kind,
        snippet: snippetOf(text || document.title, terms, near.find((hit) => hit.document === id)?.start),
      };
    });
  }
}
