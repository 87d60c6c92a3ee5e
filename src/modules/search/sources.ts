import { Injectable } from '@nestjs/common';
import { ExtensionPoint, Extensions, type Context, type Db, type ItemKind, type Toolset } from '../../core/index.js';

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
  /** Refs, where a whole scope is too much. */
  only?: string[];
  except?: string[];
}

/** A module's side of search. Its migration must also `CALL keep_searchable` on the tables that the text comes from. */
export interface SearchSource {
  kind: ItemKind;
  /** A key without this toolset finds nothing of this kind. */
  toolset: Toolset;
  /** Those of the refs that still exist, with no check of access. */
  load(db: Db, workspaceId: string, refs: readonly string[]): Promise<SearchDocument[]>;
  /** All that the actor may see. */
  reach(context: Context, options: { branch?: string }): Promise<Reach>;
}

export const SearchSource = new ExtensionPoint<SearchSource>('SearchSource');

export interface DocumentName {
  workspaceId: string;
  kind: ItemKind;
  ref: string;
}

@Injectable()
export class SearchSources {
  constructor(private readonly extensions: Extensions) {}

  get all(): readonly SearchSource[] {
    return this.extensions.all(SearchSource);
  }

  /** The document of each name, or undefined where it is gone. One statement for each workspace and kind. */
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
