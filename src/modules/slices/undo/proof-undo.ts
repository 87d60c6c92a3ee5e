// What an undo does about checks and the records of evidence.
import { groupBy, quote, Refusal, type Context } from '../../../core/index.js';
import { Collision, entriesOf, TableWriter, type Entry, type Plan, type Step } from '../../history/index.js';
import { insertActivities } from '../activity/activity.repository.js';
import { SliceEntity } from '../cards/slice.entity.js';
import { findSummaries } from '../cards/slices.repository.js';
import { checkEvents } from '../proof/check-events.js';
import { requireMayUndo } from '../proof/check-rules.js';
import { lockCardsById, settleChecks } from '../proof/checks.repository.js';
import { CheckEntity, VerificationEntity } from '../proof/proof.entity.js';
import { insertVerifications } from '../proof/verifications.repository.js';
import { withCardPresent } from './card-steps.js';

/** A report locks its card before its own row, so an undo does too. */
export async function lockCheckedCards(context: Context, entries: readonly Entry[]): Promise<void> {
  const ids = entriesOf(CheckEntity, entries).map(({ key }) => key.sliceId!);
  if (ids.length > 0) await lockCardsById(context, ids);
}

/** Comes before the cards are written, so that their gates see the checks as the undo leaves them. */
export async function revertProof(context: Context, plan: Plan): Promise<void> {
  const checks = plan.steps(CheckEntity);
  requireOwnChecks(context, checks);
  const returning = returningCards(plan);
  await writeChecks(
    context,
    checks.filter(({ row }) => !returning.has(row.sliceId)),
  );
  await new TableWriter(context.db, VerificationEntity, plan.steps(VerificationEntity)).remove();
}

/** Comes after the cards are written, since none of this can come back without its card. */
export async function restoreProof(context: Context, plan: Plan): Promise<void> {
  const returning = returningCards(plan);
  await writeChecks(
    context,
    plan.steps(CheckEntity).filter(({ row }) => returning.has(row.sliceId)),
  );
  const gone = plan.steps(VerificationEntity).filter(({ from }) => !from);
  await new TableWriter(context.db, VerificationEntity, await withCardPresent(context.db, gone)).restore();
  // A change from before there were records can bring back evidence that has none.
  const verified = plan
    .steps(SliceEntity)
    .filter(({ from, to }) => to?.verifiedAt && to.verifiedAt !== from?.verifiedAt);
  insertVerifications(
    context,
    verified.map(({ row }) => row),
  );
}

function returningCards(plan: Plan): Set<number> {
  return new Set(plan.steps(SliceEntity).flatMap(({ from, row }) => (from ? [] : row.id)));
}

function requireOwnChecks({ actor }: Context, steps: Step<CheckEntity>[]): void {
  const obstacles = steps.flatMap(({ from, to, entries }) => {
    try {
      requireMayUndo(actor, from, to);
      return [];
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      const changes = entries.map(({ changeId }) => changeId);
      return { items: entries[0]!.items, problem: `keeps a check: ${refusal.message}`, changes, refusal };
    }
  });
  if (obstacles.length > 0) throw new Collision(obstacles);
}

async function writeChecks(context: Context, steps: Step<CheckEntity>[]): Promise<void> {
  if (steps.length === 0) return;
  const byCard = groupBy(steps, ({ row }) => row.sliceId);
  const ids = [...byCard.keys()];
  const before = new Map((await findSummaries(context, ids.map(String))).map((card) => [card.id, card]));
  await new TableWriter(context.db, CheckEntity, steps).writeAll();
  for (const card of await settleChecks(context, ids)) {
    for (const event of checkEvents(before.get(card.id)!, card, byCard.get(card.id)!)) context.emit(event);
  }
  await insertActivities(
    context,
    steps.map(({ row }) => ({
      sliceId: row.sliceId,
      kind: 'change',
      body: `Undid a change to the check ${quote(row.name)}.`,
    })),
  );
}
