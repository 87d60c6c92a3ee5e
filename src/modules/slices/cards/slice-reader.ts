import { Injectable } from '@nestjs/common';
import { snakeCase } from 'change-case';
import {
  containing,
  cutPage,
  DEFAULT_PAGE_SIZE,
  given,
  manyForEach,
  oneForEach,
  pageSize,
  prepared,
  resumeAfter,
} from '../../../core/index.js';
import type { Actor, Context } from '../../../core/index.js';
import { MembersService } from '../../identity/index.js';
import { ItemLinks } from '../../items/index.js';
import { AreasService } from '../areas/areas.service.js';
import { IS_HELD, isReadyFor } from '../claims/readiness.js';
import { SqlValues } from '../sql-values.js';
import { findSlice, findSummaries, summariesInOrder, SUMMARY_COLUMNS, UNFILED } from './slice-rows.js';
import { MAX_TEXT_MATCHES_COUNTED } from './slices.dto.js';
import type { ListSlicesInput, Slice, SlicePage, SliceSummary, StoredSlice, TextName } from './slices.dto.js';

type Filter = Pick<
  ListSlicesInput,
  'areaId' | 'status' | 'stage' | 'ready' | 'held' | 'tag' | 'query' | 'externalKey'
> & { assigneeId?: string };

@Injectable()
export class SliceReader {
  constructor(
    private readonly areas: AreasService,
    private readonly members: MembersService,
    private readonly links: ItemLinks,
  ) {}

  async get(context: Context, name: string): Promise<Slice> {
    return this.withLinks(context, await findSlice(context, name));
  }

  async withLinks(context: Context, slice: StoredSlice): Promise<Slice> {
    const [links = []] = await this.links.of(context, 'slice', [String(slice.id)]);
    return { ...slice, links };
  }

  /** Those of the ids and refs that name a card, in no order. */
  summaries(context: Context, names: readonly string[]): Promise<SliceSummary[]> {
    return findSummaries(context, names);
  }

  /** Unfiled cards come first, then one area after another, each in rank order. */
  async list(context: Context, input: ListSlicesInput): Promise<SlicePage> {
    const filter = await this.filterOf(context, input);
    const values = new SqlValues(context.actor);
    const [lane, rank, id] = resumeAfter(input, [UNFILED, '', 0]).map((value) => values.add(value));
    // Only the choice of cards depends on the filter, and so needs planning afresh.
    const chosen = await context.db.rows<{ id: number }>(
      `SELECT id FROM slices
       WHERE ${matching(filter, values, context.actor)} AND (lane, rank, id) > (${lane}::bigint, ${rank}, ${id}::bigint)
       ORDER BY lane, rank, id LIMIT ${values.add(pageSize(input) + 1)}`,
      values.all,
    );
    const found = await summariesInOrder(
      context,
      chosen.map((card) => card.id),
    );
    const { rows, cursor } = cutPage(found, input, (slice) => [slice.areaId ?? UNFILED, slice.rank, slice.id]);
    const isWhole = input.cursor === undefined && cursor === undefined;
    const total = isWhole ? rows.length : await this.count(context, filter);
    const totalCapped = filter.query !== undefined && total > MAX_TEXT_MATCHES_COUNTED;
    return { slices: rows, total: totalCapped ? MAX_TEXT_MATCHES_COUNTED : total, totalCapped, cursor };
  }

  async firstOfAreas({ db, actor }: Context, areaIds: readonly number[]): Promise<SliceSummary[][]> {
    const slices = await db.rows<SliceSummary>(
      `SELECT card.* FROM unnest($2::integer[]) AS wanted, LATERAL (
         SELECT ${SUMMARY_COLUMNS} FROM slices WHERE workspace_id = $1 AND lane = wanted ORDER BY rank, id LIMIT $3
       ) card ORDER BY rank, id`,
      [actor.workspace.id, [...new Set(areaIds)], DEFAULT_PAGE_SIZE],
    );
    return manyForEach(areaIds, slices, (slice) => slice.areaId);
  }

  async texts({ db, actor }: Context, ids: readonly number[], name: TextName): Promise<string[]> {
    const rows = await db.rows<{ id: number; text: string }>(
      `SELECT id, ${snakeCase(name)} AS text FROM slices WHERE workspace_id = $1 AND id = ANY($2)`,
      [actor.workspace.id, ids],
    );
    return oneForEach(ids, rows, (row) => row.id).map((row) => row?.text ?? '');
  }

  private async filterOf(context: Context, input: ListSlicesInput): Promise<Filter> {
    const { areaId, status, stage, ready, held, tag, query, externalKey, assignee } = input;
    if (typeof areaId === 'number') await this.areas.get(context, areaId);
    const assigneeId = assignee && (await this.assigneeIdOf(context, assignee));
    return { areaId, status, stage, ready, held, tag, query, externalKey, assigneeId };
  }

  /** Someone who has left the workspace can be asked for while they still have cards, so that these can be handed on. */
  private async assigneeIdOf(context: Context, who: string): Promise<string> {
    const holder = await context.db.first<{ userId: string }>(
      `SELECT id AS user_id FROM users
       WHERE email = $2 AND EXISTS (SELECT FROM slices WHERE workspace_id = $1 AND assignee_id = users.id)`,
      [context.actor.workspace.id, who.toLowerCase()],
    );
    return (holder ?? (await this.members.named(context, who, 'assignee'))).userId;
  }

  private async count({ db, actor }: Context, filter: Filter): Promise<number> {
    const values = new SqlValues(actor);
    const { areaId: _areaId, status: _status, ...others } = filter;
    const where = matching(filter, values, actor);
    const limit = filter.query === undefined ? 'ALL' : MAX_TEXT_MATCHES_COUNTED + 1;
    const sql = Object.values(others).every((value) => value === undefined)
      ? prepared(`SELECT coalesce(sum(total), 0) AS total FROM slice_counts WHERE ${where}`)
      : `SELECT count(*) AS total FROM (SELECT FROM slices WHERE ${where} LIMIT ${limit}) matches`;
    return (await db.one<{ total: number }>(sql, values.all)).total;
  }
}

/** With no more than an area and a status, the condition also fits the table of counts. */
function matching({ areaId, ready, held, tag, query, ...exact }: Filter, values: SqlValues, { userId }: Actor): string {
  const lane = areaId === null ? UNFILED : areaId;
  const conditions = ['workspace_id = $1', ...values.equalities(given({ lane, ...exact }))];
  if (areaId === null) conditions.push(`status = 'open'`);
  if (ready !== undefined) conditions.push(`${ready ? '' : 'NOT'} ${isReadyFor(values.add(userId))}`);
  if (held !== undefined)
    conditions.push(held ? `id IN (SELECT slice_id FROM slice_claims) AND ${IS_HELD}` : `NOT ${IS_HELD}`);
  if (tag !== undefined) conditions.push(`tags @> ${values.add([tag])}`);
  if (query !== undefined) {
    const pattern = values.add(containing(query));
    conditions.push(`(title ILIKE ${pattern} OR spec ILIKE ${pattern})`);
  }
  return conditions.join(' AND ');
}
