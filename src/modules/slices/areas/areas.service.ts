import { Injectable } from '@nestjs/common';
import {
  changedFields,
  cutPage,
  isEmpty,
  oneForEach,
  pageSize,
  prepared,
  quote,
  Refusal,
  resumeAfter,
} from '../../../core/index.js';
import type { Context } from '../../../core/index.js';
import { isAnchored, lockArrangement, rankAmong, type Siblings } from '../ranking.js';
import { SqlValues } from '../sql-values.js';
import { foldName, freeSlug, slugOf } from './area-names.js';
import type { Area, AreaPage, CreateAreaInput, ListAreasInput, UpdateAreaInput } from './areas.dto.js';

const COLUMNS = `id, name, slug, description, rank, archived, created_at,
  '{"open": 0, "shipped": 0, "dropped": 0}' || (
    SELECT coalesce(jsonb_object_agg(status, total), '{}') FROM slice_counts WHERE workspace_id = $1 AND lane = areas.id
  ) AS counts`;
const AREAS = `SELECT ${COLUMNS} FROM areas WHERE workspace_id = $1`;
const ALL_AREAS: Siblings = { table: 'areas', noun: 'area of this workspace' };

@Injectable()
export class AreasService {
  async list({ db, actor }: Context, input: ListAreasInput): Promise<AreaPage> {
    const found = await db.rows<Area>(
      prepared(`${AREAS} AND ($2 OR NOT archived) AND (rank, id) > ($3, $4::bigint) ORDER BY rank, id LIMIT $5`),
      [actor.workspace.id, input.includeArchived ?? false, ...resumeAfter(input, ['', 0]), pageSize(input) + 1],
    );
    const { rows, cursor } = cutPage(found, input, ({ rank, id }) => [rank, id]);
    return { areas: rows, cursor };
  }

  async get({ db, actor }: Context, id: number, argument = 'areaId'): Promise<Area> {
    const area = await db.first<Area>(prepared(`${AREAS} AND id = $2`), [actor.workspace.id, id]);
    if (area) return area;
    throw new Refusal(
      'not_found',
      `No area of ${actor.workspace.slug} has the \`${argument}\` ${id}. List the areas for their ids.`,
    );
  }

  async getLive(context: Context, id: number): Promise<Area> {
    const area = await this.get(context, id);
    if (!area.archived) return area;
    throw new Refusal(
      'refused',
      `\`areaId\` ${id} (${quote(area.name)}) is archived. Choose another, or un-archive it.`,
    );
  }

  async byIds({ db, actor }: Context, ids: readonly (number | null)[]): Promise<(Area | null)[]> {
    const areas = await db.rows<Area>(`${AREAS} AND id = ANY($2)`, [actor.workspace.id, [...new Set(ids)]]);
    return oneForEach(ids, areas, (area) => area.id);
  }

  async create(context: Context, { name, description = '' }: CreateAreaInput): Promise<Area> {
    await lockArrangement(context);
    const { foldedName, slug } = await this.claimName(context, name);
    const area = await context.db.one<Area>(
      `INSERT INTO areas (workspace_id, name, folded_name, slug, description, rank)
       VALUES ($1, $2, $3, $4, $5, $6) RETURNING ${COLUMNS}`,
      [context.actor.workspace.id, name, foldedName, slug, description, await rankAmong(context, ALL_AREAS, {})],
    );
    announce(context, 'area.created', area);
    return area;
  }

  async update(context: Context, { id, afterId, beforeId, ...fields }: UpdateAreaInput): Promise<Area> {
    await lockArrangement(context);
    const current = await this.get(context, id, 'id');
    const anchor = { afterId, beforeId };
    const rank = isAnchored(anchor) ? await rankAmong(context, ALL_AREAS, anchor, current) : undefined;
    const patch = changedFields(current, { ...fields, rank });
    if (isEmpty(patch)) return current;

    const naming = patch.name === undefined ? {} : await this.claimName(context, patch.name, id);
    const values = new SqlValues(context.actor);
    const area = await context.db.one<Area>(
      `UPDATE areas SET ${values.equalities({ ...patch, ...naming }).join(', ')}
       WHERE id = ${values.add(id)} RETURNING ${COLUMNS}`,
      values.all,
    );
    announce(context, 'area.updated', area, { fields: Object.keys(patch) });
    if (patch.archived !== undefined) announce(context, area.archived ? 'area.archived' : 'area.unarchived', area);
    return area;
  }

  /** Refuses a name that another area has, and finds it a free slug. Needs the arrangement lock. */
  private async claimName(
    { db, actor }: Context,
    name: string,
    ownId = 0,
  ): Promise<{ foldedName: string; slug: string }> {
    const [foldedName, stem] = [foldName(name), slugOf(name)];
    const similar = await db.rows<Pick<Area, 'id' | 'name' | 'slug' | 'archived'> & { foldedName: string }>(
      `SELECT id, name, slug, archived, folded_name FROM areas
       WHERE workspace_id = $1 AND id <> $2 AND (folded_name = $3 OR starts_with(slug, $4))`,
      [actor.workspace.id, ownId, foldedName, stem],
    );
    const twin = similar.find((area) => area.foldedName === foldedName);
    if (!twin) return { foldedName, slug: freeSlug(stem, new Set(similar.map((area) => area.slug))) };
    const wayOut = twin.archived ? 'It is archived: un-archive it' : 'Use it';
    throw new Refusal(
      'conflict',
      `The area ${quote(twin.name)} already exists, with the id ${twin.id}. ${wayOut}, or choose another \`name\`.`,
      { areaId: twin.id },
    );
  }
}

function announce(context: Context, type: string, { id, name }: Area, more?: object): void {
  context.emitUntyped({ type, subject: `area:${id}`, data: { id, name, ...more } });
}
