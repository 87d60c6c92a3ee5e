import { Injectable } from '@nestjs/common';
import { groupBy, prepared, type Context } from '../../../core/index.js';
import type { Area } from '../areas/areas.dto.js';
import { AreasService } from '../areas/areas.service.js';
import { SUMMARY_COLUMNS, UNFILED } from '../cards/slice-rows.js';
import type { SliceSummary } from '../cards/slices.dto.js';
import { STATE_LIMITS, type AreaState, type ProjectState, type ProjectStateInput } from './project-state.dto.js';

const CARDS = `SELECT ${SUMMARY_COLUMNS} FROM slices WHERE workspace_id = $1`;
const IN_INBOX = `lane = ${UNFILED} AND status = 'open'`;

@Injectable()
export class ProjectStateService {
  constructor(private readonly areas: AreasService) {}

  async get(context: Context, { areaId }: ProjectStateInput): Promise<ProjectState> {
    const { email, role, workspace } = context.actor;
    const areas =
      areaId === undefined
        ? (await this.areas.list(context, { limit: STATE_LIMITS.areas })).areas
        : [await this.areas.getLive(context, areaId)];
    const { cardKey, areaCount, openCount } = await this.totals(context);
    return {
      caller: { userEmail: email, role, workspaceSlug: workspace.slug, workspaceName: workspace.name },
      workspace: { slug: workspace.slug, name: workspace.name, cardKey, areaCount },
      inbox: { openCount, recent: await this.recentInInbox(context) },
      areas: await this.withCards(context, areas),
    };
  }

  private totals({ db, actor }: Context): Promise<{ cardKey: string; areaCount: number; openCount: number }> {
    return db.one(
      prepared(`SELECT key AS card_key,
         (SELECT count(*) FROM areas WHERE workspace_id = $1 AND NOT archived) AS area_count,
         coalesce((SELECT total FROM slice_counts WHERE workspace_id = $1 AND ${IN_INBOX}), 0) AS open_count
       FROM card_keys WHERE workspace_id = $1`),
      [actor.workspace.id],
    );
  }

  private recentInInbox({ db, actor }: Context): Promise<SliceSummary[]> {
    return db.rows(prepared(`${CARDS} AND ${IN_INBOX} ORDER BY number DESC LIMIT ${STATE_LIMITS.recentInInbox}`), [
      actor.workspace.id,
    ]);
  }

  private async withCards({ db, actor }: Context, areas: Area[]): Promise<AreaState[]> {
    const cards = await db.rows<SliceSummary>(
      prepared(`SELECT card.* FROM unnest((SELECT $2::integer[])) AS wanted, LATERAL (
         (${CARDS} AND lane = wanted AND status = 'open' ORDER BY rank, id LIMIT ${STATE_LIMITS.cardsInList})
         UNION ALL
         (${CARDS} AND lane = wanted AND status = 'shipped' ORDER BY slices.closed_at DESC, id DESC LIMIT ${STATE_LIMITS.cardsInList})
       ) card ORDER BY closed_at DESC, rank, id`),
      [actor.workspace.id, areas.map(({ id }) => id)],
    );
    const lists = groupBy(cards, ({ areaId, status }) => `${areaId} ${status}`);
    return areas.map((area) => ({
      ...area,
      shipped: lists.get(`${area.id} shipped`) ?? [],
      roadmap: lists.get(`${area.id} open`) ?? [],
    }));
  }
}
