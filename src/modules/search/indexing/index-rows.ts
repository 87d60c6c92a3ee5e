// The writes that keep the keyword index. The caller holds the index's lock.
import type { Db } from '../../../core/index.js';
import { digestOf, shortDigest } from '../digest.js';
import { tokenize } from '../keywords/tokens.js';
import type { DocumentName, SearchDocument } from '../sources.js';

/** A word in the title counts as this many in the text. */
const TITLE_WEIGHT = 2;

export interface IndexedDocument extends DocumentName {
  id: number;
  digest: string;
}

export function findIndexed(db: Db, names: readonly DocumentName[]): Promise<(IndexedDocument | { id: null })[]> {
  return db.rows(
    `SELECT d.* FROM unnest($1::uuid[], $2::text[], $3::text[]) WITH ORDINALITY AS named (workspace_id, kind, ref, place)
     LEFT JOIN LATERAL (
       SELECT id, workspace_id, kind, ref, digest FROM search_documents
       WHERE workspace_id = named.workspace_id AND kind = named.kind AND ref = named.ref LIMIT 1) d ON true
     ORDER BY place`,
    [names.map((name) => name.workspaceId), names.map((name) => name.kind), names.map((name) => name.ref)],
  );
}

/** Takes documents out of the postings and the totals, ahead of replacing or deleting their rows. */
export async function withdraw(db: Db, ids: readonly number[]): Promise<void> {
  if (ids.length === 0) return;
  await db.rows(
    `WITH leaving AS (SELECT * FROM search_documents WHERE id = ANY($1)),
     unposted AS (
       DELETE FROM search_postings WHERE ctid = ANY(ARRAY(
         SELECT p.ctid FROM leaving, unnest(terms) AS own (term),
           LATERAL (SELECT ctid FROM search_postings WHERE term = own.term AND scope = leaving.scope AND document = leaving.id LIMIT 1) p
         WHERE posted)))
     UPDATE search_scopes s SET documents = s.documents - gone.documents, words = s.words - gone.words
     FROM (SELECT scope, count(*) AS documents, sum(words) AS words FROM leaving GROUP BY scope) gone WHERE s.id = gone.scope`,
    [ids],
  );
}

/** A document keeps its id, and with it its passages, which go on serving until it is embedded again. */
export async function store(db: Db, documents: readonly (DocumentName & SearchDocument)[]): Promise<void> {
  if (documents.length === 0) return;
  const rows = documents.map(({ workspaceId, kind, ref, scope, ...text }) => ({
    workspace_id: workspaceId,
    kind,
    ref,
    name: scope,
    digest: digestOf(text),
    ...countTerms(text),
  }));
  await db.rows(
    `WITH arriving AS (
       SELECT * FROM json_to_recordset($1) AS sent (workspace_id uuid, kind text, ref text, name text, digest text, words int, terms text, counts text)
     ), scopes AS (
       INSERT INTO search_scopes AS s (workspace_id, kind, name, documents, words)
       SELECT workspace_id, kind, name, count(*), sum(words) FROM arriving GROUP BY 1, 2, 3
       ON CONFLICT (workspace_id, kind, name) DO UPDATE SET documents = s.documents + excluded.documents, words = s.words + excluded.words
       RETURNING id, workspace_id, kind, name
     )
     INSERT INTO search_documents (workspace_id, kind, ref, scope, digest, words, terms, counts)
     SELECT workspace_id, kind, ref, scopes.id, digest, words, terms::bigint[], counts::int[] FROM arriving JOIN scopes USING (workspace_id, kind, name)
     ON CONFLICT (workspace_id, kind, ref) DO UPDATE SET digest = excluded.digest, words = excluded.words, terms = excluded.terms,
       counts = excluded.counts, posted = false, embedded_with = null, queued_at = null`,
    [JSON.stringify(rows)],
  );
}

/** Moves some documents' terms into the postings, and says how many documents that was. */
export async function post(db: Db, limit: number): Promise<number> {
  const { posted } = await db.one<{ posted: number }>(
    `WITH marked AS (
       UPDATE search_documents SET posted = true WHERE id = ANY(ARRAY(SELECT id FROM search_documents WHERE NOT posted LIMIT $1))
       RETURNING id, scope, words, terms, counts
     ), added AS (
       INSERT INTO search_postings SELECT term, scope, id, count, words FROM marked, unnest(terms, counts) AS own (term, count) ORDER BY 1, 2, 3
     ) SELECT count(*) AS posted FROM marked`,
    [limit],
  );
  return posted;
}

function countTerms({ title, text }: Pick<SearchDocument, 'title' | 'text'>): {
  words: number;
  terms: string;
  counts: string;
} {
  const byTerm = new Map<string, number>();
  let words = 0;
  for (const [source, weight] of [
    [title, TITLE_WEIGHT],
    [text, 1],
  ] as const) {
    for (const { term, role } of tokenize(source)) {
      byTerm.set(term, (byTerm.get(term) ?? 0) + weight);
      if (role === 'word') words += weight;
    }
  }
  // By digest, since two terms that share one must share a posting.
  const counts = new Map([...byTerm].map(([term, count]) => [shortDigest(term), count]));
  return { words, terms: `{${[...counts.keys()].join()}}`, counts: `{${[...counts.values()].join()}}` };
}
