import { Injectable } from '@nestjs/common';
import { Extends, type Db } from '../../core/index.js';
import { SearchSource, type Reach, type SearchDocument } from '../search/index.js';

/** Every member sees every card, so they share one scope. */
const ALL_CARDS = 'cards';

@Injectable()
@Extends(SearchSource)
export class CardSearch implements SearchSource {
  readonly kind = 'slice';
  readonly toolset = 'cards';
  readonly load = loadCards;

  async reach(): Promise<Reach> {
    return { kind: 'slice', scopes: [ALL_CARDS] };
  }
}

/** A card is all that was written on it, notes and decisions included, whether or not it is closed. */
function loadCards(db: Db, workspaceId: string, ids: readonly string[]): Promise<SearchDocument[]> {
  return db.rows(
    `SELECT s.id::text AS ref, k.key || '-' || number AS item, '${ALL_CARDS}' AS scope, title,
            concat_ws(E'\\n', nullif(spec, ''), nullif(constraints, ''), nullif(done_when, ''), nullif(evidence, ''),
              (SELECT string_agg(body, E'\\n' ORDER BY id) FROM slice_activity WHERE slice_id = s.id AND kind <> 'change'),
              concat_ws(' ', k.key || '-' || number, external_key, array_to_string(tags, ' '))) AS text
     FROM slices s JOIN card_keys k USING (workspace_id) WHERE workspace_id = $1 AND s.id = ANY($2::int[])`,
    [workspaceId, ids],
  );
}
