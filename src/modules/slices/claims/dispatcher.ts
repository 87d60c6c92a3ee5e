import { Injectable } from '@nestjs/common';
import { count, type Context } from '../../../core/index.js';
import { ItemLinks } from '../../items/index.js';
import { AreasService } from '../areas/areas.service.js';
import type { SliceSummary } from '../cards/slices.dto.js';
import { Claims, heldBy } from './claims.js';
import type { Lease } from './claims.repository.js';
import { countByObstacle, findNextReady, type Obstacle } from './dispatcher.repository.js';

export interface Wanted {
  slice?: string;
  areaId?: number;
  leaseSeconds?: number;
}

const OBSTACLES: Record<Obstacle, string> = {
  needs_design: 'without a spec',
  needs_done_when: 'without a done_when',
  ready_to_ship: 'ready to ship',
  held: 'held',
  blocked: 'blocked',
  assigned: 'assigned to someone else',
};

/** Hands out cards, each to one claimant. */
@Injectable()
export class Dispatcher {
  constructor(
    private readonly claims: Claims,
    private readonly areas: AreasService,
    private readonly links: ItemLinks,
  ) {}

  /** Returns the lease, or why there is none. */
  async claim(context: Context, { slice, areaId, leaseSeconds }: Wanted): Promise<Lease | string> {
    if (areaId !== undefined) await this.areas.getLive(context, areaId);
    // Claimants take turns, so that they do not all pick the same card and queue up at its row.
    await this.links.lockBlockers(context);
    if (slice !== undefined) {
      const card = await this.claims.lock(context, slice);
      return obstacleTo(card) ?? this.claims.grant(context, card, leaseSeconds);
    }
    for (;;) {
      const id = await findNextReady(context, areaId);
      if (id === undefined) return whyNoneIsReady(context, areaId);
      const card = await this.claims.lock(context, String(id));
      // Someone may have edited it while this waited for its row.
      const isStillReady = card.stage === 'executing' && [null, context.actor.userId].includes(card.assigneeId);
      if (isStillReady && !obstacleTo(card)) return this.claims.grant(context, card, leaseSeconds);
    }
  }
}

function obstacleTo(card: SliceSummary): string | undefined {
  const { ref, status, holder, blockedBy } = card;
  if (status !== 'open') return `${ref} is ${status}. Only an open card can be claimed.`;
  if (holder) return heldBy(card, holder);
  return blockedBy.length > 0 ? `${ref} is blocked by ${blockedBy.join(', ')}.` : undefined;
}

async function whyNoneIsReady(context: Context, areaId: number | undefined): Promise<string> {
  const tallies = await countByObstacle(context, areaId);
  const where = areaId === undefined ? '' : ' in this area';
  if (tallies.length === 0) return `There are no open cards${where}.`;
  const open = tallies.reduce((sum, { cards }) => sum + cards, 0);
  const reasons = tallies.map(({ obstacle, cards }) => `${cards} ${obstacle ? OBSTACLES[obstacle] : 'freed just now'}`);
  return `Nothing is ready among the ${count(open, 'open card')}${where}: ${reasons.join(', ')}.`;
}
