import { groupBy, type Db } from '../../../core/index.js';
import { filterValues, IN_CORPUS, type Corpus } from '../corpus.repository.js';
import { shortDigest } from '../digest.js';

// The textbook values: how soon repeats of a word stop counting, and how much length counts against a document.
const K1 = 1.2;
const B = 0.75;

const MATCHES = `(
  SELECT document, count, words FROM search_postings WHERE term = asked.term AND ${IN_CORPUS}
  UNION ALL SELECT document, count, words FROM unposted WHERE term = asked.term)`;

// Each term's postings are read twice, to count them and to score them. Keeping them in between takes over twice as long.
// OFFSET 0 holds the planner to that order.
const RANKING = `
  WITH unposted AS MATERIALIZED (
    SELECT term, document, counts[array_position(terms, term)] AS count, words
    FROM (SELECT id AS document, * FROM search_documents WHERE NOT posted AND terms && $4::bigint[]) fresh, unnest($4) AS term
    WHERE ${IN_CORPUS} AND term = ANY(terms))
  SELECT document FROM (
    SELECT term, repeats * ln(1 + ($6::float8 - found + 0.5) / (found + 0.5)) AS weight
    FROM unnest($4, $5::int[]) AS asked (term, repeats), LATERAL (SELECT count(*)::float8 AS found FROM ${MATCHES} matches) rarity
    OFFSET 0
  ) asked, LATERAL (SELECT * FROM ${MATCHES} matches OFFSET 0) matches
  GROUP BY document ORDER BY sum(weight * count / (count + $7::float8 + $8::float8 * words)) DESC, document LIMIT $9`;

/** Returns the best documents by BM25. Rarity is judged within the corpus, so what the caller cannot see has no bearing on it. */
export async function rankByKeywords(
  db: Db,
  corpus: Corpus,
  terms: readonly string[],
  limit: number,
): Promise<number[]> {
  if (corpus.documents === 0) return [];
  const asked = groupBy(terms, shortDigest);
  const averageLength = Math.max(1, corpus.words / corpus.documents);
  return db.values(Number, RANKING, [
    ...filterValues(corpus),
    [...asked.keys()],
    [...asked.values()].map((repeats) => repeats.length),
    corpus.documents,
    K1 * (1 - B),
    (K1 * B) / averageLength,
    limit,
  ]);
}
