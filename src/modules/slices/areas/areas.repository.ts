// Reads and writes areas together with their counts of cards.
import { prepared, type Context } from '../../../core/index.js';
import { SqlValues } from '../sql-values.js';
import type { AreaEntity } from './area.entity.js';
import { Area } from './areas.dto.js';

const COLUMNS = `id, name, slug, description, rank, archived, created_at,
  '{"open": 0, "shipped": 0, "dropped": 0}' || (
    SELECT coalesce(jsonb_object_agg(status, total), '{}') FROM slice_counts WHERE workspace_id = $1 AND lane = areas.id
  ) AS counts`;
const AREAS = `SELECT ${COLUMNS} FROM areas WHERE workspace_id = $1`;

export type NewArea = Pick<AreaEntity, 'name' | 'foldedName' | 'slug' | 'description' | 'rank'>;

export function findAreaPage(
  { db, actor }: Context,
  { includeArchived, after, limit }: { includeArchived: boolean; after: [rank: string, id: number]; limit: number },
): Promise<Area[]> {
  const sql = `${AREAS} AND ($2 OR NOT archived) AND (rank, id) > ($3, $4::bigint) ORDER BY rank, id LIMIT $5`;
  return db.rows(Area, prepared(sql), [actor.workspace.id, includeArchived, ...after, limit]);
}

export function findArea({ db, actor }: Context, id: number): Promise<Area | undefined> {
  return db.first(Area, prepared(`${AREAS} AND id = $2`), [actor.workspace.id, id]);
}

export function findAreas({ db, actor }: Context, ids: readonly (number | null)[]): Promise<Area[]> {
  return db.rows(Area, `${AREAS} AND id = ANY($2)`, [actor.workspace.id, ids]);
}

export function insertAreas({ db, actor }: Context, areas: readonly NewArea[]): Promise<Area[]> {
  const values = new SqlValues(actor);
  const sent = values.table('areas', areas, ['name', 'foldedName', 'slug', 'description', 'rank']);
  return db.rows(
    Area,
    `INSERT INTO areas (workspace_id, name, folded_name, slug, description, rank)
     SELECT $1, name, folded_name, slug, description, rank FROM ${sent} RETURNING ${COLUMNS}`,
    values.all,
  );
}

export function patchArea({ db, actor }: Context, id: number, patch: Partial<AreaEntity>): Promise<Area> {
  const values = new SqlValues(actor);
  const sql = `UPDATE areas SET ${values.equalities(patch).join(', ')} WHERE id = ${values.add(id)} RETURNING ${COLUMNS}`;
  return db.one(Area, sql, values.all);
}
