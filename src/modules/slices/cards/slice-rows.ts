import { snakeCase } from 'change-case';
import { anyOf, given, MAX_INTEGER, prepared, quote, Refusal, type Context } from '../../../core/index.js';
import { BLOCKERS, HOLDS, IS_BLOCKED } from '../claims/readiness.js';
import { parseSliceName, type SliceName } from '../refs/refs.js';
import { SqlValues } from '../sql-values.js';
import type { StoredSlice, SliceSummary, TextName } from './slices.dto.js';

/** The lane of the cards that have no area. */
export const UNFILED = 0;

const PREFIX = `(SELECT key FROM card_keys WHERE workspace_id = $1) || '-'`;
export const REF = `${PREFIX} || number`;

/** Written out by the database: parsing and printing the times of a long list costs more than finding its cards. */
const isoTime = (column: string): string =>
  `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') COLLATE "C"`;
const TIMES = ['created_at', 'updated_at', 'closed_at', 'verified_at']
  .map((time) => `${isoTime(time)} AS ${time}`)
  .join(', ');

// Few cards have either, and a probe that says so costs less than setting up a sort of nothing.
const BLOCKED_BY = `CASE WHEN ${IS_BLOCKED}
  THEN ARRAY(SELECT ${PREFIX} || blocker.number ${BLOCKERS} ORDER BY blocker.number) ELSE '{}' END`;
const HOLDER = `CASE WHEN EXISTS (SELECT FROM slice_claims WHERE slice_id = slices.id) THEN (
  SELECT json_build_object('agent', k.name, 'email', u.email, 'isRun', claim.is_run,
                           'expiresAt', ${isoTime('claim.expires_at')})
  FROM (SELECT * ${HOLDS} ORDER BY expires_at DESC LIMIT 1) claim JOIN keys k ON k.id = claim.key_id JOIN users u ON u.id = k.user_id) END`;

// Subqueries, not joins: after waiting for a row's lock PostgreSQL reads that row again, but not the rows joined to it.
export const SUMMARY_COLUMNS = `id, ${REF} AS ref,
  title, status, stage, tags, area_id, rank, (SELECT email FROM users WHERE id = assignee_id) AS assignee, assignee_id,
  external_key, version, creator_id, ${TIMES}, evidence_outdated,
  ${BLOCKED_BY} AS blocked_by, ${HOLDER} AS holder`;

const ALL_COLUMNS = `${SUMMARY_COLUMNS}, spec, constraints, done_when, evidence,
  (SELECT name FROM areas WHERE id = area_id) AS area_name,
  (SELECT count(*) FROM slice_activity WHERE slice_id = slices.id AND kind = 'decision') AS decision_count`;

/** The columns that a write may set. */
export type SlicePatch = Partial<
  Pick<
    StoredSlice,
    | TextName
    | 'title'
    | 'status'
    | 'tags'
    | 'areaId'
    | 'rank'
    | 'assigneeId'
    | 'externalKey'
    | 'closedAt'
    | 'verifiedAt'
    | 'evidenceOutdated'
  >
>;

interface Locking {
  /** Holds the card against other writers until the transaction ends. */
  lock?: boolean;
}

/** The card that an id or a ref names in the caller's workspace. */
export function findSlice(context: Context, name: string, locking: Locking = {}): Promise<StoredSlice> {
  return findNamed(context, name, ALL_COLUMNS, locking);
}

export function findSummary(context: Context, name: string, locking: Locking = {}): Promise<SliceSummary> {
  return findNamed(context, name, SUMMARY_COLUMNS, locking);
}

/** Those of the names that name a card, in no order. */
export function findSummaries({ db, actor }: Context, names: readonly string[]): Promise<SliceSummary[]> {
  const parsed = names.map(parseSliceName).filter((name) => name !== undefined);
  const refs = parsed.filter((name) => 'key' in name);
  return db.rows(
    prepared(`SELECT ${SUMMARY_COLUMNS} FROM slices WHERE workspace_id = $1 AND (id = ${anyOf('$2::integer[]')} OR number = ANY(ARRAY(
       SELECT wanted FROM unnest((SELECT $3::text[]), (SELECT $4::integer[])) AS ref (prefix, wanted)
       JOIN card_keys ON workspace_id = $1 AND prefix = ANY(former_keys || key))))`),
    [
      actor.workspace.id,
      parsed.filter((name) => 'id' in name).map(({ id }) => storable(id)),
      refs.map(({ key }) => key),
      refs.map(({ number }) => storable(number)),
    ],
  );
}

/** Cards that were found in the caller's workspace, in the order of their list. */
export async function summariesInOrder({ db, actor }: Context, ids: readonly number[]): Promise<SliceSummary[]> {
  if (ids.length === 0) return [];
  const sql = `SELECT ${SUMMARY_COLUMNS} FROM slices WHERE id = ${anyOf('$2::integer[]')} ORDER BY lane, rank, id`;
  return db.rows(prepared(sql), [actor.workspace.id, ids]);
}

export function lockByExternalKey({ db, actor }: Context, externalKey: string): Promise<StoredSlice | undefined> {
  return db.first(`SELECT ${ALL_COLUMNS} FROM slices WHERE workspace_id = $1 AND external_key = $2 FOR NO KEY UPDATE`, [
    actor.workspace.id,
    externalKey,
  ]);
}

export function insertSlice({ db, actor }: Context, fields: SlicePatch): Promise<StoredSlice> {
  const values = new SqlValues(actor);
  const entries = Object.entries(given({ ...fields, creatorId: actor.userId }));
  return db.one(
    prepared(`WITH issued AS (UPDATE card_numbers SET last_number = last_number + 1 WHERE workspace_id = $1 RETURNING last_number)
     INSERT INTO slices (workspace_id, number, ${entries.map(([name]) => snakeCase(name)).join(', ')})
     VALUES ($1, (TABLE issued), ${entries.map(([, value]) => values.add(value)).join(', ')})
     RETURNING ${ALL_COLUMNS}`),
    values.all,
  );
}

export function patchSlice({ db, actor }: Context, id: number, patch: SlicePatch): Promise<StoredSlice> {
  const values = new SqlValues(actor);
  return db.one(
    prepared(`UPDATE slices SET ${values.equalities(patch).join(', ')}, version = version + 1, updated_at = clock_timestamp()
     WHERE id = ${values.add(id)} RETURNING ${ALL_COLUMNS}`),
    values.all,
  );
}

async function findNamed<Row>({ db, actor }: Context, name: string, columns: string, { lock }: Locking): Promise<Row> {
  const parsed = parseSliceName(name);
  if (!parsed)
    throw new Refusal('invalid', `\`id\` ${quote(name)} cannot name a card. Take an id from a list of cards.`);
  const values = new SqlValues(actor);
  const row = await db.first<Row>(
    prepared(
      `SELECT ${columns} FROM slices WHERE workspace_id = $1 AND ${isNamed(parsed, values)} ${lock ? 'FOR NO KEY UPDATE' : ''}`,
    ),
    values.all,
  );
  if (row) return row;
  throw new Refusal(
    'not_found',
    `\`id\` ${quote(name)} is not a card of ${actor.workspace.slug}. List the cards to find it.`,
  );
}

function isNamed(name: SliceName, values: SqlValues): string {
  if ('id' in name) return `id = ${values.add(storable(name.id))}`;
  return `number = ${values.add(storable(name.number))}
          AND EXISTS (SELECT FROM card_keys WHERE workspace_id = $1 AND ${values.add(name.key)} = ANY(former_keys || key))`;
}

function storable(number: number): number | null {
  return number <= MAX_INTEGER ? number : null;
}
