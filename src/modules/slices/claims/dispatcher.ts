import { Injectable } from '@nestjs/common';
import { count, type Context } from '../../../core/index.js';
import { ItemLinks } from '../../items/index.js';
import { AreasService } from '../areas/areas.service.js';
import { UNFILED } from '../cards/slice-rows.js';
import type { SliceSummary } from '../cards/slices.dto.js';
import { Claims, heldBy, type Lease } from './claims.js';
import { IS_BLOCKED, IS_HELD, isReadyFor, isSomeoneElses } from './readiness.js';

export interface Wanted {
  slice?: string;
  areaId?: number;
  leaseSeconds?: number;
}

/** Live areas in their order, then the Inbox, as `lanes`. `$2` is the one area that is wanted, if any. */
const LANES = `(
  SELECT id, rank FROM areas WHERE workspace_id = $1 AND NOT archived AND id = coalesce($2, id)
  UNION ALL SELECT ${UNFILED}, NULL WHERE $2 IS NULL
  ORDER BY rank NULLS LAST, id) lanes`;

const OBSTACLES = {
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

  /** The lease, or why there is none. */
  async claim(context: Context, { slice, areaId, leaseSeconds }: Wanted): Promise<Lease | string> {
    if (areaId !== undefined) await this.areas.getLive(context, areaId);
    // Claimants take turns, so that they do not all pick the same card and queue up at its row.
    await this.links.lockBlockers(context);
    if (slice !== undefined) {
      const card = await this.claims.lock(context, slice);
      return obstacleTo(card) ?? this.claims.grant(context, card, leaseSeconds);
    }
    for (;;) {
      const id = await bestReady(context, areaId);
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

async function bestReady({ db, actor }: Context, areaId: number | undefined): Promise<number | undefined> {
  const best = await db.first<{ id: number }>(
    `SELECT card.id FROM ${LANES}, LATERAL (
       SELECT id FROM slices WHERE workspace_id = $1 AND lane = lanes.id AND ${isReadyFor('$3')} ORDER BY rank, id LIMIT 1
     ) card ORDER BY lanes.rank NULLS LAST, lanes.id LIMIT 1`,
    [actor.workspace.id, areaId, actor.userId],
  );
  return best?.id;
}

async function whyNoneIsReady({ db, actor }: Context, areaId: number | undefined): Promise<string> {
  const tallies = await db.rows<{ obstacle: keyof typeof OBSTACLES | null; cards: number }>(
    `SELECT CASE WHEN stage <> 'executing' THEN stage WHEN ${IS_HELD} THEN 'held' WHEN ${IS_BLOCKED} THEN 'blocked'
                 WHEN ${isSomeoneElses('$3')} THEN 'assigned' END AS obstacle, count(*) AS cards
     FROM slices WHERE workspace_id = $1 AND status = 'open' AND lane IN (SELECT id FROM ${LANES}) GROUP BY 1 ORDER BY 2 DESC, 1`,
    [actor.workspace.id, areaId, actor.userId],
  );
  const where = areaId === undefined ? '' : ' in this area';
  if (tallies.length === 0) return `There are no open cards${where}.`;
  const open = tallies.reduce((sum, { cards }) => sum + cards, 0);
  const reasons = tallies.map(({ obstacle, cards }) => `${cards} ${obstacle ? OBSTACLES[obstacle] : 'freed just now'}`);
  return `Nothing is ready among the ${count(open, 'open card')}${where}: ${reasons.join(', ')}.`;
}
