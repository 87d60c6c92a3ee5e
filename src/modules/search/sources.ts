import { Injectable } from '@nestjs/common';
import { ExtensionPoint, Extensions, ITEM_KIND, oneOf } from '../../core/index.js';
import type { Context, Db, ItemKind, RowOf, Toolset } from '../../core/index.js';

export interface SearchDocument {
  /** The source's own name for it, as its trigger writes it to `search_pending`. */
  ref: string;
  /** What callers know it by, such as a card's ref. */
  item: string;
  /** Whoever may see the scope may see the document. */
  scope: string;
  title: string;
  text: string;
}

/** The documents of one kind that a search may return. */
export interface Reach {
  kind: ItemKind;
  scopes: string[];
  /** Refs that narrow the scopes, for a caller who may see only part of one. */
  only?: string[];
  except?: string[];
}

/** A module's side of search. Its migration must also `CALL keep_searchable` on the tables that the text comes from. */
export interface SearchSource {
  kind: ItemKind;
  /** A key without this toolset finds nothing of this kind. */
  toolset: Toolset;
  /** Returns the documents that still exist. It does not check access. */
  load(db: Db, workspaceId: string, refs: readonly string[]): Promise<SearchDocument[]>;
  /** Returns everything that the actor may see. */
  reach(context: Context, options: { branch?: string }): Promise<Reach>;
}

export const SearchSource = new ExtensionPoint<SearchSource>('SearchSource');

/** The columns that identify a document in the index. */
export const DOCUMENT_NAME = { workspaceId: String, kind: oneOf(ITEM_KIND.values), ref: String };
export type DocumentName = RowOf<typeof DOCUMENT_NAME>;

@Injectable()
export class SearchSources {
  constructor(private readonly extensions: Extensions) {}

  get all(): readonly SearchSource[] {
    return this.extensions.all(SearchSource);
  }

  /** Returns each name's document, or undefined if it is gone. Sends one statement for each workspace and kind. */
  async load(db: Db, names: readonly DocumentName[]): Promise<(SearchDocument | undefined)[]> {
    const found = new Map<string, SearchDocument>();
    for (const workspaceId of new Set(names.map((name) => name.workspaceId))) {
      for (const { kind, load } of this.all) {
        const refs = names
          .filter((name) => name.workspaceId === workspaceId && name.kind === kind)
          .map((name) => name.ref);
        const documents = refs.length > 0 ? await load(db, workspaceId, refs) : [];
        for (const document of documents) found.set(`${workspaceId} ${kind} ${document.ref}`, document);
      }
    }
    return names.map(({ workspaceId, kind, ref }) => found.get(`${workspaceId} ${kind} ${ref}`));
  }
}
