import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { isAssistant, oneForEach, prepared, quote, Refusal, type Context } from '../../../core/index.js';
import { ItemLinks } from '../../items/index.js';
import { insertActivity } from '../activity/activity-rows.js';
import { sliceEvent } from '../cards/slice-changes.js';
import { findSummaries, findSummary } from '../cards/slice-rows.js';
import type { SliceHolder, SliceSummary } from '../cards/slices.dto.js';

export const DEFAULT_LEASE_SECONDS = 1800;

const IS_LIVE = 'expires_at > statement_timestamp()';
const LEASE_COLUMNS = 'id AS claim, slice_id, expires_at';

export interface Lease {
  claim: string;
  sliceId: number;
  expiresAt: string;
}

type Card = Pick<SliceSummary, 'id' | 'ref'>;

/**
 * Who holds which card. A claim is a token, not a key, since assistants may share one. Everything here is decided under
 * the card's row lock and in a statement after it, which therefore sees whatever the previous holder of the lock did.
 */
@Injectable()
export class Claims {
  constructor(private readonly links: ItemLinks) {}

  /** Lets a write to a locked card go ahead, and renews the claim that it comes with. People need none. */
  async admitWrite(context: Context, card: Card, claim?: string): Promise<void> {
    if (claim) {
      const { sliceId } = await this.prolong(context, claim);
      if (sliceId !== card.id) throw new Refusal('refused', `\`claim\` is for another card than ${card.ref}.`);
    } else if (isAssistant(context.actor)) {
      const [holder] = await this.holdersOf(context, [card.id]);
      if (holder)
        throw new Refusal(
          'conflict',
          `${heldBy(card, holder)} If that is you, send your \`claim\`. If not, add a note.`,
        );
    }
  }

  async holdersOf(context: Context, sliceIds: readonly number[]): Promise<(SliceHolder | null)[]> {
    const cards = await findSummaries(context, sliceIds.map(String));
    return oneForEach(sliceIds, cards, ({ id }) => id).map((card) => card?.holder ?? null);
  }

  /** Locks a card, and reads it as it is once the lock is had. */
  async lock(context: Context, name: string): Promise<SliceSummary> {
    const { id } = await findSummary(context, name, { lock: true });
    return findSummary(context, String(id));
  }

  /** Hands a locked card to the actor. */
  async grant(context: Context, card: SliceSummary, leaseSeconds = DEFAULT_LEASE_SECONDS): Promise<Lease> {
    const lease = await this.insert(context, card.id, { id: randomUUID(), isRun: false, leaseSeconds });
    await this.tell(context, card, 'claimed', `Claimed by ${quote(context.actor.key.name)}.`);
    return lease;
  }

  /** Any refusal comes before the first write that matters. With `claim`, the run holds the card beside its holder. */
  async holdForRun(
    context: Context,
    sliceId: number,
    { run, leaseSeconds, claim }: { run: string; leaseSeconds: number; claim?: string },
  ): Promise<void> {
    await this.links.lockBlockers(context);
    const card = await this.lock(context, String(sliceId));
    if (claim) await this.admitWrite(context, card, claim);
    else if (card.holder)
      throw new Refusal('conflict', `${heldBy(card, card.holder)} If that is you, send your \`claim\`.`);
    await this.insert(context, sliceId, { id: run, isRun: true, leaseSeconds });
  }

  async renew(context: Context, claim: string, leaseSeconds?: number): Promise<Lease> {
    await this.lockCardOf(context, claim);
    return this.prolong(context, claim, leaseSeconds);
  }

  async release(context: Context, claim: string): Promise<number> {
    const card = await this.lockCardOf(context, claim);
    await this.prolong(context, claim);
    await this.end(context, claim);
    await this.tell(context, card, 'released', 'Released.');
    return card.id;
  }

  /** Takes a card from whoever holds it, whose claim is refused from then on. Names the runs that held it. */
  async revoke(context: Context, name: string): Promise<{ sliceId: number; runs: string[] }> {
    const card = await this.lock(context, name);
    const ended = await context.db.rows<{ id: string; isRun: boolean }>(
      'DELETE FROM slice_claims WHERE slice_id = $1 RETURNING id, is_run',
      [card.id],
    );
    if (card.holder) await this.tell(context, card, 'released', `Taken back from ${quote(card.holder.agent)}.`);
    return { sliceId: card.id, runs: ended.filter(({ isRun }) => isRun).map(({ id }) => id) };
  }

  /** Renews a run's hold, if it still has one. */
  async extend({ db }: Context, id: string): Promise<void> {
    await db.rows(
      `UPDATE slice_claims SET expires_at = clock_timestamp() + lease_seconds * interval '1 second' WHERE id = $1 AND ${IS_LIVE}`,
      [id],
    );
  }

  async end({ db }: Context, id: string): Promise<void> {
    await db.rows('DELETE FROM slice_claims WHERE id = $1', [id]);
  }

  private async lockCardOf(context: Context, claim: string): Promise<SliceSummary> {
    const held = await context.db.first<{ id: number }>(
      prepared(
        'SELECT s.id FROM slice_claims c JOIN slices s ON s.id = c.slice_id WHERE s.workspace_id = $1 AND c.id = $2',
      ),
      [context.actor.workspace.id, claim],
    );
    if (!held) throw lapsed();
    return findSummary(context, String(held.id), { lock: true });
  }

  private async prolong({ db, actor }: Context, claim: string, leaseSeconds?: number): Promise<Lease> {
    const lease = await db.first<Lease>(
      prepared(`UPDATE slice_claims SET lease_seconds = coalesce($3, lease_seconds),
         expires_at = clock_timestamp() + coalesce($3, lease_seconds) * interval '1 second'
       WHERE id = $2 AND ${IS_LIVE} AND (SELECT workspace_id FROM slices WHERE id = slice_id) = $1 RETURNING ${LEASE_COLUMNS}`),
      [actor.workspace.id, claim, leaseSeconds],
    );
    if (!lease) throw lapsed();
    return lease;
  }

  private insert(
    { db, actor }: Context,
    sliceId: number,
    { id, isRun, leaseSeconds }: { id: string; isRun: boolean; leaseSeconds: number },
  ): Promise<Lease> {
    return db.one(
      prepared(`WITH swept AS (DELETE FROM slice_claims WHERE slice_id = $2 AND NOT ${IS_LIVE})
       INSERT INTO slice_claims VALUES ($1, $2, $3, $4, $5, clock_timestamp() + $5::integer * interval '1 second')
       RETURNING ${LEASE_COLUMNS}`),
      [id, sliceId, actor.key.id, isRun, leaseSeconds],
    );
  }

  private async tell(context: Context, card: SliceSummary, verb: string, sentence: string): Promise<void> {
    await context.unrecorded(() => insertActivity(context, card.id, 'change', sentence));
    context.emitUntyped(sliceEvent(verb, card));
  }
}

export function heldBy({ ref }: Card, { agent, isRun, expiresAt }: SliceHolder): string {
  return `${ref} is held by ${isRun ? 'a run of ' : ''}${quote(agent)} until ${expiresAt}.`;
}

function lapsed(): Refusal {
  return new Refusal(
    'refused',
    '`claim` has lapsed, was released or ended with its run, and someone else may have the card by now. Claim it again before you write to it.',
  );
}
