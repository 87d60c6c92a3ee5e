// An import's statements, each for a whole batch.
import { columnsOf, jsonOf, nullable, selectList, type Context, type RowOf } from '../../../core/index.js';
import { MEMBERS_VIEW, USERS_VIEW } from '../../identity/index.js';
import { FIELD_NAMES } from '../cards/card-fields.js';
import { COMPUTED } from '../cards/selections.repository.js';
import { SliceEntity } from '../cards/slice.entity.js';
import { IS_HELD } from '../claims/readiness.repository.js';
import type { UnmetCheck } from '../proof/proof-types.js';
import { SqlValues } from '../sql-values.js';
import { ImportedCardEntity } from './imported-card.entity.js';
import { ownNumberOf } from './portable-card.js';

const STORED = {
  ...columnsOf(SliceEntity, ...FIELD_NAMES, 'rank', 'closedAt', 'verifiedAt', 'evidenceOutdated'),
  ...columnsOf(SliceEntity, 'evidenceFor', 'doneWhenState', 'shippedProof', 'override'),
  ...columnsOf(SliceEntity, 'id', 'stage', 'proof', 'creatorId', 'version', 'updatedAt'),
};

const FOUND_CARD = {
  ...STORED,
  key: String,
  ref: String,
  area: nullable(String),
  isHeld: Boolean,
  unmetChecks: [jsonOf<UnmetCheck>()],
  owedChecks: [String],
  /** `kind:md5` of each note and decision, withdrawn or not. */
  notes: [String],
  record: nullable(jsonOf<Pick<ImportedCardEntity, 'fingerprints' | 'noteIds'>>()),
};
export type FoundCard = RowOf<typeof FOUND_CARD>;

/** The tables outgrow their statistics within an import. Each of its statements is a probe, which a scan makes quadratic. */
export async function planForProbes({ db }: Context): Promise<void> {
  await db.run(`SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true)`);
  await db.run('DISCARD PLANS');
}

/** Counts the cards of all workspaces, and the bytes of their indexed texts, but stops at `limit` cards. */
export function measureCards({ db }: Context, limit: number): Promise<{ cards: number; bytes: number }> {
  return db.one(
    { cards: Number, bytes: Number },
    `SELECT count(*) AS cards, coalesce(sum(octet_length(title) + octet_length(spec)), 0) AS bytes
     FROM (SELECT title, spec FROM slices LIMIT $1) counted`,
    [limit],
  );
}

/** Returns the ids of the cards that keys name: by an earlier import, as this workspace's own export, or by external key. */
export async function findIds(
  { db, actor }: Context,
  wanted: readonly { key: string; externalKey?: string }[],
): Promise<Map<string, number>> {
  const rows = await db.rows(
    { key: String, id: nullable(Number) },
    `SELECT w.key, coalesce(
       (SELECT slice_id FROM imported_cards WHERE key = w.key AND workspace_id = $1),
       (SELECT id FROM slices WHERE workspace_id = $1 AND number = w.number),
       (SELECT id FROM slices WHERE workspace_id = $1 AND external_key = w.external_key)) AS id
     FROM unnest($2::text[], $3::int[], $4::text[]) w (key, number, external_key)`,
    [
      actor.workspace.id,
      wanted.map(({ key }) => key),
      wanted.map(({ key }) => ownNumberOf(actor.workspace.id, key)),
      wanted.map(({ externalKey }) => externalKey),
    ],
  );
  return new Map(rows.flatMap(({ key, id }) => (id === null ? [] : [[key, id]])));
}

export async function lockCards({ db }: Context, ids: Map<string, number>): Promise<void> {
  if (ids.size === 0) return;
  await db.run('SELECT FROM slices WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE', [[...ids.values()]]);
}

/** This is a statement of its own, so that after `lockCards` it sees the claims made meanwhile. */
export async function findCards({ db, actor }: Context, ids: Map<string, number>): Promise<Map<string, FoundCard>> {
  if (ids.size === 0) return new Map();
  const cards = await db.rows(
    FOUND_CARD,
    `SELECT w.key, card.* FROM unnest($2::text[], $3::int[]) w (key, slice_id), LATERAL (
       SELECT ${selectList(STORED)}, ${COMPUTED.ref} AS ref, ${COMPUTED.areaName} AS area, ${IS_HELD} AS is_held,
         ${COMPUTED.unmetChecks} AS unmet_checks, owed_checks,
         ARRAY(SELECT replace(kind, 'withdrawn', 'decision') || ':' || md5(body) FROM slice_activity WHERE slice_id = slices.id AND kind <> 'change') AS notes,
         (SELECT json_build_object('fingerprints', fingerprints, 'noteIds', note_ids) FROM imported_cards i
          WHERE i.key = w.key AND i.workspace_id = $1) AS record
       FROM slices WHERE id = w.slice_id OFFSET 0) card`,
    [actor.workspace.id, [...ids.keys()], [...ids.values()]],
  );
  return new Map(cards.map((card) => [card.key, card]));
}

export type ImportRecord = Pick<ImportedCardEntity, 'key' | 'sliceId' | 'fingerprints' | 'noteIds'>;

/** It does not wait, so the database has work while the next batch is unpacked. */
export function putRecords({ db, actor }: Context, records: readonly ImportRecord[]): void {
  if (records.length === 0) return;
  const values = new SqlValues(actor);
  db.send(
    `INSERT INTO imported_cards (workspace_id, key, slice_id, fingerprints, note_ids)
     SELECT $1, key, slice_id, fingerprints, note_ids
     FROM ${values.table('imported_cards', records, ['key', 'sliceId', 'fingerprints', 'noteIds'])}
     ON CONFLICT (key, workspace_id) DO UPDATE
     SET slice_id = excluded.slice_id, fingerprints = excluded.fingerprints, note_ids = excluded.note_ids`,
    values.all,
  );
}

/** Returns the rank of the last card in each lane. */
export async function findLastRanks({ db, actor }: Context, lanes: number[]): Promise<Map<number, string | null>> {
  const ends = await db.rows(
    { lane: Number, rank: nullable(String) },
    `SELECT wanted AS lane, (SELECT max(rank) FROM slices WHERE workspace_id = $1 AND lane = wanted) AS rank
     FROM unnest($2::int[]) wanted`,
    [actor.workspace.id, lanes],
  );
  return new Map(ends.map(({ lane, rank }) => [lane, rank]));
}

/** Returns the ids of the blockers that imports have given each card, by its key. */
export async function findImportedBlockers({ db, actor }: Context): Promise<Map<string, number[]>> {
  const records = await db.rows(
    columnsOf(ImportedCardEntity, 'key', 'blockerIds'),
    `SELECT key, blocker_ids FROM imported_cards WHERE workspace_id = $1 AND blocker_ids <> '{}'`,
    [actor.workspace.id],
  );
  return new Map(records.map(({ key, blockerIds }) => [key, blockerIds]));
}

/** Returns each member's email and name, as a row each. */
export function findMemberNames({ db, actor }: Context): Promise<{ id: string; known: string }[]> {
  return db.rows(
    { id: String, known: String },
    `SELECT DISTINCT u.id, known FROM ${MEMBERS_VIEW} m JOIN ${USERS_VIEW} u ON u.id = m.user_id, unnest(ARRAY[u.email, m.name]) known
     WHERE m.workspace_id = $1`,
    [actor.workspace.id],
  );
}

export function findByKeyPrefix(
  { db, actor }: Context,
  prefix: string,
  titles: string[],
): Promise<{ key: string; title: string }[]> {
  return db.rows(
    { key: String, title: String },
    `SELECT external_key AS key, title FROM slices
     WHERE workspace_id = $1 AND starts_with(external_key, $2) AND title = ANY($3) ORDER BY id LIMIT 10000`,
    [actor.workspace.id, prefix, titles],
  );
}

const LISTED_CARD = { key: String, ...columnsOf(SliceEntity, 'title', 'createdAt') };
export type ListedCard = RowOf<typeof LISTED_CARD>;

export function findListed({ db, actor }: Context, prefix: string): Promise<ListedCard[]> {
  return db.rows(
    LISTED_CARD,
    `SELECT i.key, s.title, s.created_at FROM imported_cards i JOIN slices s ON s.id = i.slice_id
     WHERE i.workspace_id = $1 AND starts_with(i.key, $2) ORDER BY s.id`,
    [actor.workspace.id, prefix],
  );
}
