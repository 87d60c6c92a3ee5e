import { Injectable } from '@nestjs/common';
import { Refusal, type Context } from '../../../core/index.js';
import { lockKnowledge } from '../../knowledge-base/index.js';
import { WorkerService } from '../../orchestration/index.js';
import { Claims, Dispatcher, SliceReader, type Slice } from '../../slices/index.js';
import { CardBranch } from '../card-branch.js';
import type { ClaimResult, ClaimSliceInput } from './claims.dto.js';

@Injectable()
export class ClaimsService {
  constructor(
    private readonly claims: Claims,
    private readonly dispatcher: Dispatcher,
    private readonly reader: SliceReader,
    private readonly cardBranch: CardBranch,
    private readonly worker: WorkerService,
  ) {}

  async claim(context: Context, { claim, ...wanted }: ClaimSliceInput): Promise<ClaimResult> {
    const lease = claim
      ? await this.claims.renew(context, claim, wanted.leaseSeconds)
      : await this.dispatcher.claim(context, wanted);
    if (typeof lease === 'string') return { slice: null, reason: lease };
    const slice = await this.reader.get(context, String(lease.sliceId));
    if (claim && wanted.slice && (await this.reader.get(context, wanted.slice)).id !== slice.id) {
      throw new Refusal('refused', `\`claim\` is for ${slice.ref}. Leave it out to claim another \`slice\`.`);
    }
    return { slice, claim: lease.claim, expiresAt: lease.expiresAt, ...(await this.cardBranch.of(context, slice.ref)) };
  }

  async release(context: Context, claim: string): Promise<Slice> {
    return this.reader.get(context, String(await this.claims.release(context, claim)));
  }

  async revoke(context: Context, name: string): Promise<Slice> {
    // This comes before the card's lock, which is the order in which a run takes them.
    await lockKnowledge(context);
    const { sliceId, runs } = await this.claims.revoke(context, name);
    for (const run of runs) await this.worker.stop(context, run, 'A person took its card back.');
    return this.reader.get(context, String(sliceId));
  }
}
