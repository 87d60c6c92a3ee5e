// What history and undo ask about cards, deleted ones included.
import { columnsOf, oneOf, type Context, type RowOf } from '../../../core/index.js';
import { CHANGE_ENTRIES_VIEW, type ItemLabel } from '../../history/index.js';
import { MEMBERS_VIEW } from '../../identity/index.js';
import { BLOCKS, ITEM_LINKS_VIEW } from '../../items/index.js';
import { BRIEF, COMPUTED } from '../cards/selections.repository.js';
import { SliceSummary } from '../cards/slices.dto.js';
import { SliceEvent } from '../slices.events.js';

const CARD_TO_UNDO = {
  ...columnsOf(SliceEvent),
  ...columnsOf(SliceSummary, 'assignee', 'holder', 'unmetChecks', 'owedChecks'),
};
export type CardToUndo = RowOf<typeof CARD_TO_UNDO>;

/** Returns what an undo needs of each card beside the columns that history records. */
export function findCardsToUndo({ db, actor }: Context, ids: number[]): Promise<CardToUndo[]> {
  return db.rows(
    CARD_TO_UNDO,
    `SELECT ${BRIEF.columns}, ${COMPUTED.assignee} AS assignee, ${COMPUTED.holder} AS holder,
       ${COMPUTED.unmetChecks} AS unmet_checks, owed_checks
     FROM slices WHERE id = ANY($2)`,
    [actor.workspace.id, ids],
  );
}

export async function findIdOfRef({ db, actor }: Context, key: string, number: number): Promise<string | undefined> {
  const [id] = await db.values(
    String,
    `SELECT card.id FROM card_keys, (
       SELECT id::text FROM slices WHERE workspace_id = $1 AND number = $3::bigint
       UNION ALL SELECT row_key ->> 'id' FROM ${CHANGE_ENTRIES_VIEW} e
       WHERE table_name = 'slices' AND after IS NULL AND before ->> 'number' = $3::text AND before ->> 'workspace_id' = $1::text
     ) card WHERE workspace_id = $1 AND $2 = ANY(former_keys || key) LIMIT 1`,
    [actor.workspace.id, key, Math.min(number, Number.MAX_SAFE_INTEGER)],
  );
  return id;
}

export async function findLabels({ db, actor }: Context, cardIds: string[], areaIds: string[]): Promise<ItemLabel[]> {
  if (cardIds.length + areaIds.length === 0) return [];
  const known = (table: string, column: string): string => `coalesce(
    (SELECT ${column}::text FROM ${table} WHERE id = wanted), deleted_row('${table}', jsonb_build_object('id', wanted)) ->> '${column}', '')`;
  return db.rows(
    { stored: String, item: String, title: String },
    `SELECT 'slice:' || wanted AS stored, key || '-' || ${known('slices', 'number')} AS item, ${known('slices', 'title')} AS title
     FROM card_keys, unnest($2::int[]) wanted WHERE workspace_id = $1
     UNION ALL SELECT 'area:' || wanted, 'area:' || wanted, ${known('areas', 'name')} FROM unnest($3::int[]) wanted`,
    [actor.workspace.id, cardIds, areaIds],
  );
}

/** Returns those of the cards that have a check, or a note or a decision which no import brought. */
export function findAnnotated({ db }: Context, ids: number[]): Promise<number[]> {
  return db.values(
    Number,
    `SELECT DISTINCT slice_id FROM slice_activity a WHERE slice_id = ANY($1) AND kind <> 'change'
     AND NOT EXISTS (SELECT FROM imported_cards i WHERE i.slice_id = a.slice_id AND a.id = ANY(note_ids) OFFSET 0)
     UNION SELECT slice_id FROM slice_checks WHERE slice_id = ANY($1)
     UNION SELECT slice_id FROM slice_questions WHERE slice_id = ANY($1)`,
    [ids],
  );
}

/** Returns those of the cards that came from a file. */
export async function findImported({ db }: Context, ids: number[]): Promise<number[]> {
  return ids.length > 0 ? db.values(Number, 'SELECT slice_id FROM imported_cards WHERE slice_id = ANY($1)', [ids]) : [];
}

/** Returns those of the cards that block or wait for another. */
export function findWithBlockers({ db, actor }: Context, ids: number[]): Promise<number[]> {
  const atEnd = (end: string): string => `SELECT ${end}_ref::int FROM ${ITEM_LINKS_VIEW} l
    WHERE workspace_id = $1 AND relation = '${BLOCKS}' AND ${end}_ref = ANY($2)`;
  return db.values(Number, `${atEnd('from')} UNION ${atEnd('to')}`, [actor.workspace.id, ids.map(String)]);
}

/** Returns those of the cards that are in an archived area, other than the `allowed` ones. */
export function findInArchivedAreas({ db }: Context, ids: number[], allowed: number[]): Promise<number[]> {
  return db.values(
    Number,
    'SELECT id FROM slices WHERE id = ANY($1) AND area_id <> ALL($2) AND (SELECT archived FROM areas WHERE id = area_id)',
    [ids, allowed],
  );
}

export function findWithFormerMembers({ db, actor }: Context, ids: number[]): Promise<number[]> {
  return db.values(
    Number,
    `SELECT id FROM slices
     WHERE id = ANY($1) AND assignee_id NOT IN (SELECT user_id FROM ${MEMBERS_VIEW} m WHERE m.workspace_id = $2)`,
    [ids, actor.workspace.id],
  );
}

const STANDING = { id: Number, sliceId: Number, kind: oneOf(['note', 'decision'] as const), opening: String };

/** Returns the notes and decisions that the changes added and that still stand, with their first words. */
export function findStanding({ db }: Context, changeIds: readonly string[]): Promise<RowOf<typeof STANDING>[]> {
  return db.rows(
    STANDING,
    `SELECT id, slice_id, kind, left(body, 200) AS opening FROM slice_activity
     WHERE kind IN ('note', 'decision') AND id = ANY(ARRAY(
       SELECT (row_key ->> 'id')::int FROM ${CHANGE_ENTRIES_VIEW} e
       WHERE change_id = ANY($1) AND table_name = 'slice_activity' AND before IS NULL AND after ->> 'kind' <> 'change'))
     ORDER BY id`,
    [changeIds],
  );
}

export function findHeldByKey({ db }: Context, keyId: string): Promise<string[]> {
  const sql =
    'SELECT DISTINCT slice_id::text FROM slice_claims WHERE key_id = $1 AND expires_at > statement_timestamp()';
  return db.values(String, sql, [keyId]);
}
