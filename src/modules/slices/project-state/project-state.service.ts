import { Injectable } from '@nestjs/common';
import { groupBy, type Context } from '../../../core/index.js';
import type { Area } from '../areas/areas.dto.js';
import { AreasService } from '../areas/areas.service.js';
import { STATE_LIMITS, type AreaState, type ProjectState, type ProjectStateInput } from './project-state.dto.js';
import { findNextAndShipped, findRecentInInbox, findTotals } from './project-state.repository.js';

@Injectable()
export class ProjectStateService {
  constructor(private readonly areas: AreasService) {}

  async get(context: Context, { areaId }: ProjectStateInput): Promise<ProjectState> {
    const { email, role, workspace } = context.actor;
    const areas =
      areaId === undefined
        ? (await this.areas.list(context, { limit: STATE_LIMITS.areas })).areas
        : [await this.areas.getLive(context, areaId)];
    const { cardKey, areaCount, openCount } = await findTotals(context);
    return {
      caller: { userEmail: email, role, workspaceSlug: workspace.slug, workspaceName: workspace.name },
      workspace: { slug: workspace.slug, name: workspace.name, cardKey, areaCount },
      inbox: { openCount, recent: await findRecentInInbox(context) },
      areas: await this.withCards(context, areas),
    };
  }

  private async withCards(context: Context, areas: Area[]): Promise<AreaState[]> {
    const cards = await findNextAndShipped(
      context,
      areas.map(({ id }) => id),
    );
    const lists = groupBy(cards, ({ areaId, status }) => `${areaId} ${status}`);
    return areas.map((area) => ({
      ...area,
      shipped: lists.get(`${area.id} shipped`) ?? [],
      roadmap: lists.get(`${area.id} open`) ?? [],
    }));
  }
}
