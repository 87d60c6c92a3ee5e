import { columnsOf, prepared, secondsFromNow, type Context, type RowOf } from '../../../core/index.js';
import { ClaimEntity } from './claim.entity.js';

const IS_LIVE = 'expires_at > statement_timestamp()';
const LEASE = { claim: String, ...columnsOf(ClaimEntity, 'sliceId', 'expiresAt') };
const LEASE_COLUMNS = 'id AS claim, slice_id, expires_at';

export type Lease = RowOf<typeof LEASE>;

/** Also deletes the card's lapsed claims. */
export function insertClaim(
  { db, actor }: Context,
  { id, sliceId, isRun, leaseSeconds }: Omit<ClaimEntity, 'keyId' | 'expiresAt'>,
): Promise<Lease> {
  return db.one(
    LEASE,
    prepared(`WITH swept AS (DELETE FROM slice_claims WHERE slice_id = $2 AND NOT ${IS_LIVE})
     INSERT INTO slice_claims VALUES ($1, $2, $3, $4, $5, ${secondsFromNow('$5::integer')}) RETURNING ${LEASE_COLUMNS}`),
    [id, sliceId, actor.key.id, isRun, leaseSeconds],
  );
}

/** Returns undefined if the claim has lapsed, or is not of this workspace. */
export function renewClaim({ db, actor }: Context, id: string, leaseSeconds?: number): Promise<Lease | undefined> {
  return db.first(
    LEASE,
    prepared(`UPDATE slice_claims
     SET lease_seconds = coalesce($3, lease_seconds), expires_at = ${secondsFromNow('coalesce($3, lease_seconds)')}
     WHERE id = $2 AND ${IS_LIVE} AND (SELECT workspace_id FROM slices WHERE id = slice_id) = $1 RETURNING ${LEASE_COLUMNS}`),
    [actor.workspace.id, id, leaseSeconds],
  );
}

export async function findClaimedCardId({ db, actor }: Context, claim: string): Promise<number | undefined> {
  const sql =
    'SELECT s.id FROM slice_claims c JOIN slices s ON s.id = c.slice_id WHERE s.workspace_id = $1 AND c.id = $2';
  return (await db.values(Number, prepared(sql), [actor.workspace.id, claim]))[0];
}

/** Returns the ids of the runs that held the card. */
export function deleteClaimsOn({ db }: Context, sliceId: number): Promise<string[]> {
  const sql =
    'WITH ended AS (DELETE FROM slice_claims WHERE slice_id = $1 RETURNING id, is_run) SELECT id FROM ended WHERE is_run';
  return db.values(String, sql, [sliceId]);
}
