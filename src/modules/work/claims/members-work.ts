import { Injectable } from '@nestjs/common';
import { Extends, type Context, type Role } from '../../../core/index.js';
import { MemberGrants } from '../../identity/index.js';
import { lockKnowledge } from '../../knowledge-base/index.js';
import { WorkerService } from '../../orchestration/index.js';
import { Claims, SlicesService } from '../../slices/index.js';
import { ClaimsService } from './claims.service.js';

/** Frees the work of someone who can no longer do it, so that others need not wait for its leases to run out. */
@Injectable()
@Extends(MemberGrants)
export class MembersWork implements MemberGrants {
  constructor(
    private readonly cards: SlicesService,
    private readonly claims: Claims,
    private readonly holds: ClaimsService,
    private readonly worker: WorkerService,
  ) {}

  async withdrawFrom(context: Context, userId: string): Promise<void> {
    await this.release(context, userId, 'Its person left the workspace.');
    await this.cards.unassign(context, userId);
  }

  /** A card may be assigned to a viewer, but a viewer can neither work on one nor release it. */
  async demote(context: Context, userId: string, role: Role): Promise<void> {
    if (role === 'viewer') await this.release(context, userId, 'Its person became a viewer.');
  }

  private async release(context: Context, userId: string, reason: string): Promise<void> {
    await lockKnowledge(context);
    await this.worker.stopRunsOf(context, userId, reason);
    for (const id of await this.claims.cardsHeldBy(context, userId)) await this.holds.revoke(context, String(id));
  }
}
