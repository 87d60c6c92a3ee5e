import { Injectable } from '@nestjs/common';
import { Extends, type Db } from '../../core/index.js';
import { SearchSource, type Reach, type SearchDocument } from '../search/index.js';
import { cardSizes } from './card-sizes.repository.js';
import { findAsDocuments } from './cards/slices.repository.js';

/** Every member sees every card, so they share one scope. */
const ALL_CARDS = 'cards';

@Injectable()
@Extends(SearchSource)
export class CardSearch implements SearchSource {
  readonly kind = 'slice';
  readonly toolset = 'cards';
  readonly sizes = cardSizes;

  load(db: Db, workspaceId: string, ids: readonly string[]): Promise<SearchDocument[]> {
    return findAsDocuments(db, workspaceId, ids, ALL_CARDS);
  }

  async reach(): Promise<Reach> {
    return { kind: 'slice', scopes: [ALL_CARDS] };
  }
}
