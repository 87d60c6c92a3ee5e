import { Injectable } from '@nestjs/common';
import { count, expectVersion, quote, Refusal, type Context } from '../../../core/index.js';
import { choices, lockKnowledge, MergeService, slug } from '../../knowledge-base/index.js';
import { InstancesService } from '../../orchestration/index.js';
import { Claims, Handovers, SliceReader, SlicesService, type Slice } from '../../slices/index.js';
import { CardBranch } from '../card-branch.js';
import { ClaimsService } from '../claims/claims.service.js';
import type { SendBackInput, ShipAndMergeInput, ShippedAndMerged } from './review.dto.js';

/** A person's verdicts on a card's work. Each takes the knowledge lock before the card's, as a run does. */
@Injectable()
export class CardReview {
  constructor(
    private readonly cards: SlicesService,
    private readonly reader: SliceReader,
    private readonly claims: Claims,
    private readonly holds: ClaimsService,
    private readonly handovers: Handovers,
    private readonly cardBranch: CardBranch,
    private readonly instances: InstancesService,
    private readonly merges: MergeService,
  ) {}

  async sendBack(context: Context, { id, version, reason }: SendBackInput): Promise<Slice> {
    await lockKnowledge(context);
    const card = await this.claims.lock(context, id);
    expectVersion(card.ref, card.version, version);
    if (card.status === 'dropped')
      throw new Refusal('refused', `${card.ref} was dropped, so nobody would build it. Reopen it first.`);
    const opened = card.status === 'open' ? card : await this.cards.update(context, { id, status: 'open' });
    // The version keeps this from being weighed against what the person last read: whatever evidence there is goes.
    await this.cards.recordVerification(context, { id, version: opened.version, evidence: '' });
    await this.handovers.leave(context, card, 'sent_back', reason);
    await this.holds.revoke(context, id);
    await this.instances.sendBack(context, card.ref);
    return this.reader.get(context, id);
  }

  async shipAndMerge(
    context: Context,
    { id, version, override, branch }: ShipAndMergeInput,
  ): Promise<ShippedAndMerged> {
    await lockKnowledge(context);
    const { ref } = await this.cards.update(context, { id, version, override, status: 'shipped' });
    const open = await this.cardBranch.allOpen(context, ref);
    const merged = branch === undefined ? open : open.filter((each) => each === slug(branch));
    if (branch !== undefined && merged.length === 0) {
      throw new Refusal(
        'not_found',
        `\`branch\` ${quote(branch)} is not an open branch of ${ref}. Those are: ${choices(open)}.`,
      );
    }
    for (const each of merged) await this.merge(context, ref, each);
    return { slice: await this.reader.get(context, id), merged };
  }

  private async merge(context: Context, ref: string, branch: string): Promise<void> {
    try {
      await this.merges.merge(context, { id: branch, force: false });
    } catch (error) {
      const conflicts = error instanceof Refusal && error.details?.conflicts;
      if (!Array.isArray(conflicts)) throw error;
      throw new Refusal(
        'conflict',
        `Nothing was shipped or merged: the branch ${branch} of ${ref} has ${count(conflicts.length, 'conflict')} with main. Resolve them, then try again.`,
        { branch, conflicts },
      );
    }
  }
}
