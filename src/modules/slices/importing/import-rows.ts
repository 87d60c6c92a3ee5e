// An import's statements, each for a whole batch.
import { snakeCase } from 'change-case';
import { isAssistant, type Context } from '../../../core/index.js';
import type { ActivityKind } from '../activity/activity.dto.js';
import { REF } from '../cards/slice-rows.js';
import type { StoredSlice } from '../cards/slices.dto.js';
import { IS_HELD } from '../claims/readiness.js';
import { FIELDS, type Fingerprints } from './merging.js';
import { ownNumberOf } from './portable-card.js';

const WRITTEN = [
  'title',
  'spec',
  'constraints',
  'doneWhen',
  'evidence',
  'evidenceOutdated',
  'verifiedAt',
  'status',
  'closedAt',
  'tags',
  'assigneeId',
  'areaId',
  'rank',
] as const;
const WRITTEN_COLUMNS = WRITTEN.map((name) => snakeCase(name));
const FIELD_COLUMNS = FIELDS.map((name) => snakeCase(name));

export type CardValues = Pick<StoredSlice, (typeof WRITTEN)[number]> & { area: string | null };

export interface FoundCard extends CardValues, Pick<StoredSlice, 'id' | 'ref' | 'version' | 'updatedAt'> {
  isHeld: boolean;
  /** `kind:md5` of each note and decision. */
  notes: string[];
  imported: Fingerprints | null;
}

export interface NewCard extends CardValues {
  externalKey?: string;
  createdAt: string;
  updatedAt: string;
}

export interface ActivityRow {
  sliceId: number;
  kind: ActivityKind;
  body: string;
  at?: string;
}

export interface ImportRecord extends Fingerprints {
  key: string;
  sliceId: number;
  /** Added to those that it has. */
  noteIds: number[];
}

/** The ids of the cards that keys name: by an earlier import, as this workspace's own export, or by external key. */
export async function findIds(
  { db, actor }: Context,
  wanted: readonly { key: string; externalKey?: string }[],
): Promise<Map<string, number>> {
  const rows = await db.rows<{ key: string; id: number | null }>(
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

/** Reads them in a statement after the one that locks them, which therefore sees the claims made meanwhile. */
export async function lockCards({ db, actor }: Context, ids: Map<string, number>): Promise<Map<string, FoundCard>> {
  if (ids.size === 0) return new Map();
  await db.rows('SELECT FROM slices WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE', [[...ids.values()]]);
  const fingerprints = FIELDS.map((name) => `'${name}', i.${snakeCase(name)}`).join(', ');
  const cards = await db.rows<FoundCard & { key: string }>(
    `SELECT w.key, card.* FROM unnest($2::text[], $3::int[]) w (key, slice_id), LATERAL (
       SELECT id, ${REF} AS ref, version, updated_at, ${WRITTEN_COLUMNS.join(', ')}, ${IS_HELD} AS is_held,
         (SELECT name FROM areas WHERE id = area_id) AS area,
         ARRAY(SELECT kind || ':' || md5(body) FROM slice_activity WHERE slice_id = slices.id AND kind <> 'change') AS notes,
         (SELECT json_build_object(${fingerprints}) FROM imported_cards i WHERE i.key = w.key AND i.workspace_id = $1) AS imported
       FROM slices WHERE id = w.slice_id OFFSET 0) card`,
    [actor.workspace.id, [...ids.keys()], [...ids.values()]],
  );
  return new Map(cards.map((card) => [card.key, card]));
}

/** Answers their ids, in order. */
export async function insertCards({ db, actor }: Context, cards: NewCard[]): Promise<number[]> {
  if (cards.length === 0) return [];
  const columns = [...WRITTEN_COLUMNS, 'external_key', 'created_at', 'updated_at'].join(', ');
  const rows = await db.rows<{ id: number }>(
    `WITH issued AS (UPDATE card_numbers SET last_number = last_number + $4 WHERE workspace_id = $1 RETURNING last_number - $4),
     made AS (
       INSERT INTO slices (workspace_id, creator_id, number, ${columns})
       SELECT $1, $2, (TABLE issued) + ordinality, ${columns} FROM json_populate_recordset(null::slices, $3) WITH ORDINALITY
       RETURNING id, number)
     SELECT id FROM made ORDER BY number`,
    [actor.workspace.id, actor.userId, asRows(cards), cards.length],
  );
  return rows.map(({ id }) => id);
}

export async function updateCards({ db }: Context, cards: (CardValues & { id: number })[]): Promise<void> {
  if (cards.length === 0) return;
  await db.rows(
    `UPDATE slices s SET ${WRITTEN_COLUMNS.map((column) => `${column} = given.${column}`).join(', ')},
       version = s.version + 1, updated_at = clock_timestamp()
     FROM json_populate_recordset(null::slices, $1) given WHERE s.id = given.id AND s.id = ANY($2)`,
    [asRows(cards), cards.map(({ id }) => id)],
  );
}

export async function insertActivities(
  { db, actor }: Context,
  entries: ActivityRow[],
): Promise<{ id: number; sliceId: number; kind: ActivityKind }[]> {
  if (entries.length === 0) return [];
  return db.rows(
    `INSERT INTO slice_activity (slice_id, kind, body, at, author_id, by_assistant)
     SELECT slice_id, kind, body, coalesce(at, clock_timestamp()), $2, $3 FROM json_populate_recordset(null::slice_activity, $1)
     RETURNING id, slice_id, kind`,
    [asRows(entries), actor.userId, isAssistant(actor)],
  );
}

export async function saveRecords({ db, actor }: Context, records: ImportRecord[]): Promise<void> {
  if (records.length === 0) return;
  const columns = ['key', 'slice_id', 'note_ids', ...FIELD_COLUMNS].join(', ');
  await db.rows(
    `INSERT INTO imported_cards AS i (workspace_id, ${columns})
     SELECT $1, ${columns} FROM json_populate_recordset(null::imported_cards, $2)
     ON CONFLICT (key, workspace_id) DO UPDATE SET note_ids = i.note_ids || excluded.note_ids,
       ${FIELD_COLUMNS.map((column) => `${column} = excluded.${column}`).join(', ')}`,
    [actor.workspace.id, asRows(records)],
  );
}

function asRows(rows: readonly object[]): string {
  const columns = new Map<string, string>();
  const columnOf = (name: string): string => columns.get(name) ?? columns.set(name, snakeCase(name)).get(name)!;
  return JSON.stringify(
    rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [columnOf(name), value]))),
  );
}
