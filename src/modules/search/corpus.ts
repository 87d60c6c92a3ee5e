import type { Context } from '../../core/index.js';
import type { Reach } from './sources.js';

/** What one search may look in, in the index's own ids. Every query filters by it before it takes its limit. */
export interface Corpus {
  scopes: number[];
  documents: number;
  words: number;
  only: number[] | null;
  except: number[];
}

/** For a table with `scope` and `document` columns. It takes `filterValues(corpus)` as $1 to $3. */
export const IN_CORPUS =
  'scope = ANY($1::int[]) AND ($2::int[] IS NULL OR document = ANY($2)) AND document <> ALL($3::int[])';

export function filterValues({ scopes, only, except }: Corpus): unknown[] {
  return [scopes, only, except];
}

/** `only` is for a search of one kind: it would hide the others. */
export async function resolveCorpus({ db, actor }: Context, reaches: readonly Reach[]): Promise<Corpus> {
  const named = (names: (reach: Reach) => string[] | undefined): string =>
    JSON.stringify(reaches.flatMap((reach) => (names(reach) ?? []).map((name) => ({ kind: reach.kind, name }))));
  // Looked up one by one: the planner cannot know how few they are, and would rather read every document.
  const documentsIn = (list: string): string => `ARRAY(
    SELECT d.id FROM json_to_recordset(${list}) AS named (kind text, name text),
      LATERAL (SELECT id FROM search_documents WHERE workspace_id = $1 AND kind = named.kind AND ref = named.name LIMIT 1) d)`;
  const corpus = await db.one<Corpus>(
    `SELECT coalesce(array_agg(id), '{}') AS scopes, coalesce(sum(documents), 0) AS documents, coalesce(sum(words), 0)::bigint AS words,
            ${documentsIn('$3')} AS only, ${documentsIn('$4')} AS except
     FROM search_scopes JOIN json_to_recordset($2) AS named (kind text, name text) USING (kind, name) WHERE workspace_id = $1`,
    [actor.workspace.id, named((reach) => reach.scopes), named((reach) => reach.only), named((reach) => reach.except)],
  );
  return reaches.some((reach) => reach.only) ? corpus : { ...corpus, only: null };
}
