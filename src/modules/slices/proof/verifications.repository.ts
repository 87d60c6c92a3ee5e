import { prepared, type Actor, type Context } from '../../../core/index.js';
import { authorOf } from './authors.repository.js';
import { SliceVerification } from './proof.dto.js';

/** Whether the record `v` is the evidence of its card in `slices`. */
const IS_ON_CARD = '(v.at = slices.verified_at AND v.evidence = slices.evidence)';

const COLUMNS = `v.id, v.slice_id, v.evidence, v.commit, ${authorOf('v')} AS author, v.key_kind, v.at,
  CASE WHEN ${IS_ON_CARD} IS NOT TRUE THEN 'earlier' WHEN evidence_outdated THEN 'outdated' ELSE 'current' END AS state`;

export interface Recording {
  id: number;
  commit?: string;
}

/** Makes a record of the evidence that each card now has, unless there is one. Without an author, none is named. */
export function insertVerifications({ db }: Context, cards: readonly Recording[], author?: Actor): void {
  if (cards.length === 0) return;
  db.send(
    prepared(`INSERT INTO slice_verifications (slice_id, evidence, at, commit, author_id, key_id, key_kind)
     SELECT card.*, lower(wanted.commit), $3::uuid, $4::uuid, $5::text
     FROM unnest($1::integer[], $2::text[]) wanted (id, commit), LATERAL (
       SELECT id, evidence, verified_at FROM slices WHERE id = wanted.id AND evidence <> ''
       AND NOT EXISTS (SELECT FROM slice_verifications v WHERE v.slice_id = slices.id AND ${IS_ON_CARD} OFFSET 0) OFFSET 0) card`),
    [cards.map(({ id }) => id), cards.map(({ commit }) => commit), author?.userId, author?.key.id, author?.key.kind],
  );
}

export function findVerifications(
  { db }: Context,
  sliceId: number,
  afterId: number,
  limit: number,
): Promise<SliceVerification[]> {
  return db.rows(
    SliceVerification,
    `SELECT ${COLUMNS} FROM slice_verifications v JOIN slices ON slices.id = slice_id
     WHERE slice_id = $1 AND v.id > $2::bigint ORDER BY v.id LIMIT $3`,
    [sliceId, afterId, limit],
  );
}

/** Returns up to `limit` records of each card, oldest first. */
export function findLatestVerifications(
  { db, actor }: Context,
  sliceIds: readonly number[],
  limit: number,
): Promise<SliceVerification[]> {
  return db.rows(
    SliceVerification,
    `SELECT ${COLUMNS} FROM slices, LATERAL (
       SELECT * FROM slice_verifications WHERE slice_id = slices.id ORDER BY id DESC LIMIT $3
     ) v WHERE workspace_id = $1 AND slices.id = ANY($2) ORDER BY v.id`,
    [actor.workspace.id, sliceIds, limit],
  );
}
