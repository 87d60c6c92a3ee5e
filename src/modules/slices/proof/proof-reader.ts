import { Injectable } from '@nestjs/common';
import { DEFAULT_PAGE_SIZE, fetchLongPage, manyForEach, type Context } from '../../../core/index.js';
import { shipObstacles } from '../cards/gates.js';
import { findSummary } from '../cards/slices.repository.js';
import { findChecks } from './checks.repository.js';
import type { ListVerificationsInput, ShipObstacleList, SliceCheck, SliceCheckList } from './proof.dto.js';
import type { SliceVerification, SliceVerificationPage } from './proof.dto.js';
import { findLatestVerifications, findVerifications } from './verifications.repository.js';

@Injectable()
export class ProofReader {
  async verifications(context: Context, input: ListVerificationsInput): Promise<SliceVerificationPage> {
    const card = await findSummary(context, input.id);
    const { rows, cursor } = await fetchLongPage(
      input,
      0,
      ({ id }: SliceVerification) => id,
      (afterId, limit) => findVerifications(context, card.id, afterId, limit),
    );
    return { verifications: rows, cursor };
  }

  async checks(context: Context, name: string): Promise<SliceCheckList> {
    const { id } = await findSummary(context, name);
    return { checks: await findChecks(context, [id]) };
  }

  async obstacles(context: Context, name: string): Promise<ShipObstacleList> {
    return { obstacles: shipObstacles(await findSummary(context, name), context.actor) };
  }

  /** Returns the latest records of each card, oldest first. */
  async verificationsOf(context: Context, cards: readonly { id: number }[]): Promise<SliceVerification[][]> {
    const ids = cards.map(({ id }) => id);
    return manyForEach(ids, await findLatestVerifications(context, ids, DEFAULT_PAGE_SIZE), ({ sliceId }) => sliceId);
  }

  async checksOf(context: Context, cards: readonly { id: number }[]): Promise<SliceCheck[][]> {
    const ids = cards.map(({ id }) => id);
    return manyForEach(ids, await findChecks(context, ids), ({ sliceId }) => sliceId);
  }
}
