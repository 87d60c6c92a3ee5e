// What an undo tells its caller that it left.
import type { Context } from '../../../core/index.js';
import type { HistoryDomains, Leftover, UndoneWork } from '../domain.js';
import { STAY_KIND, STAYS_SHOWN, type UndoOutcome } from '../history.dto.js';
import { sentenceAbout, type Obstacle } from './collision.js';

/** Call it once the undo has written. The obstacles are those whose changes were skipped. */
export async function whatStays(
  context: Context,
  domains: HistoryDomains,
  obstacles: readonly Obstacle[],
  work: UndoneWork,
): Promise<Pick<UndoOutcome, 'stays' | 'stayCount'>> {
  const leftovers = obstacles.map(({ items, problem, changes }): Leftover => ({
    kind: 'collision',
    item: items[0]!,
    predicate: problem,
    changes: changes!.slice(0, STAYS_SHOWN),
  }));
  for (const domain of domains.all) leftovers.push(...((await domain.leftovers?.(context, work)) ?? []));
  // Each kind has its own share of the reply, so that many collisions cannot hide a decision or a claim.
  const shown = STAY_KIND.values.flatMap((kind) => leftovers.filter((one) => one.kind === kind).slice(0, STAYS_SHOWN));
  const labelOf = await domains.labels(
    context,
    shown.map(({ item }) => item),
  );
  const stays = shown.map(({ item: stored, predicate, ...stay }) => ({
    ...stay,
    ...labelOf(stored),
    text: sentenceAbout({ stored, ...labelOf(stored) }, predicate),
  }));
  return { stays, stayCount: leftovers.length };
}
