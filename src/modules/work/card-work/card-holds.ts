import { Injectable } from '@nestjs/common';
import { Refusal, type Context } from '../../../core/index.js';
import type { Hold, WorkHolds } from '../../knowledge-base/index.js';
import { Claims } from '../../slices/index.js';
import { seesCards, type CardItem } from './card-item.js';

/** A run on a card is a claim on it, with the run's id and lease. */
@Injectable()
export class CardHolds implements WorkHolds {
  constructor(private readonly claims: Claims) {}

  async unavailable({ actor }: Context, items: readonly CardItem[]): Promise<string[]> {
    const mustWait = ({ card }: CardItem): boolean =>
      card.status === 'open' && (card.holder !== null || card.blockedBy.length > 0);
    return items.filter((item) => !seesCards(actor) || mustWait(item)).map(({ key }) => key);
  }

  async take(context: Context, { card }: CardItem, hold: Hold): Promise<string> {
    if (card.status === 'dropped')
      throw new Refusal('refused', `${card.ref} was dropped, so no run starts on it. Reopen it, or leave this work.`);
    if (hold.isRepeat) await this.claims.authorizeWrite(context, await this.claims.lock(context, card.ref), hold.claim);
    else await this.claims.holdForRun(context, card.id, hold);
    const earlier =
      hold.claim && hold.claim !== hold.run
        ? ' The claim that you came with still holds the card afterwards, until you release it.'
        : '';
    return `This run holds the card until it ends, and its id is your claim: pass claim="${hold.run}" when you write to the card, as with record_verification. Record your evidence first: finishing the run ends this claim, and does not ship the card.${earlier}`;
  }

  renew(context: Context, run: string): Promise<void> {
    return this.claims.extend(context, run);
  }

  end(context: Context, run: string): Promise<void> {
    return this.claims.end(context, run);
  }
}
